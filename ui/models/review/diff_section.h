#pragma once

#include "protocol/diff.h"
#include "protocol/highlight.h"

#include <QCoreApplication>
#include <array>
#include <memory>

namespace slop::ui {

/// The kinds up to HunkHeader span the whole view and have no line numbers.
enum class LineKind { Title, Warning, Note, HunkHeader, Context, Removed, Added, Plain };

enum DiffSide { OldSide, NewSide };

struct DiffLine {
    LineKind kind = LineKind::Plain;
    std::string_view text;
    /// By DiffSide, from 1; 0 on a side that lacks the line.
    std::array<int, 2> number{};
    /// The hunk's id.
    std::optional<int> hunk;
    /// The line that replaces this one, or that this one replaces.
    int partner = -1;
    int cells = 0;

    bool isHeading() const { return kind <= LineKind::HunkHeader; }
    DiffSide side() const { return kind == LineKind::Removed ? OldSide : NewSide; }
};

/// The syntax classes of one version of a text.
class SyntaxMap {
public:
    SyntaxMap() = default;
    SyntaxMap(std::string_view text, std::vector<HighlightSpan> spans);
    /// With offsets from the start of that line.
    std::vector<HighlightSpan> spansOfLine(int number) const;

private:
    std::vector<std::uint32_t> line_starts_;
    std::vector<HighlightSpan> spans_;
};

/// One file's diff, or one plain text such as a script, under a title. Copies share the text.
class DiffSection {
    Q_DECLARE_TR_FUNCTIONS(DiffSection)
public:
    explicit DiffSection(std::shared_ptr<const FileDiff> diff, bool amended = false);
    DiffSection(const QString& title, std::string text, std::string language = {});

    /// For a list of sections.
    QString name;
    std::shared_ptr<const FileDiff> file;
    std::vector<DiffLine> lines;
    /// A path or a language's name; empty for no highlighting.
    std::string language;
    /// The whole text of each DiffSide.
    std::array<std::string_view, 2> source;
    /// Null until somebody asks the host for it.
    std::shared_ptr<std::array<SyntaxMap, 2>> syntax;
    /// Whether hunks can be left out.
    bool pickable = false;
    /// The reviewer has replaced the proposed text.
    bool amended = false;
    /// In the path, and in added and plain lines.
    int hidden_characters = 0;

private:
    std::string_view keep(std::string text);
    void addLine(DiffLine line);
    void addHeading(LineKind kind, const QString& text, std::optional<int> hunk = {});
    void addRows(const Hunk& hunk, bool crlf);
    void pairReplacedLines();

    std::vector<std::shared_ptr<const std::string>> texts_;
};

/// A section for each file.
std::vector<DiffSection> fileSections(std::vector<FileDiff> files);

/// Such as "+12 −3".
QString lineCountsText(int added, int removed);

/// Such as "1 file" and "3 files", from the translated forms "%1 file" and "%1 files".
QString countText(std::int64_t count, const QString& one, const QString& many);

} // namespace slop::ui
