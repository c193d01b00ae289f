#pragma once

#include <QString>
#include <vector>

// Markdown as a flat list of blocks. HTML stays text, and an image becomes a link, so that showing it fetches nothing.
namespace slop::ui {

struct TextStyle {
    bool strong = false;
    bool emphasis = false;
    bool code = false;
    bool struck = false;
    bool muted = false;
    /// A URL, or "path:line".
    QString link;
};

struct StyledText {
    struct Run {
        int start = 0;
        int length = 0;
        TextStyle style;
    };

    QString text;
    /// A later run is laid over an earlier one.
    std::vector<Run> runs;
    Qt::Alignment alignment = Qt::AlignLeft;

    void append(const QString& more, const TextStyle& style = {});
};

struct TextBlock {
    enum class Kind { Paragraph, Heading, Code, TableHead, TableRow, Rule };

    Kind kind = Kind::Paragraph;
    /// One, except in a table.
    std::vector<StyledText> cells;
    int heading_level = 0;
    int list_depth = 0;
    int quote_depth = 0;
    /// The bullet, number or box of the list item that starts here.
    QString marker;
    QString language;
};

std::vector<TextBlock> parseMarkdown(std::string_view source);

/// Text as it is, in one block.
TextBlock literalBlock(std::string_view source, TextBlock::Kind kind);

/// Cells are joined by a tab and blocks by a newline.
QString plainText(const std::vector<TextBlock>& blocks);

} // namespace slop::ui
