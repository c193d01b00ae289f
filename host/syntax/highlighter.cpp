#include "syntax/highlighter.h"

#include "syntax/query.h"

namespace slop::syntax {
namespace {

/// For the capture names that grammars' makers use, such as "function.method".
std::optional<TokenKind> tokenKindOf(std::string_view capture) {
    static const std::map<std::string_view, TokenKind> kinds{
        {"keyword", TokenKind::Keyword},   {"string", TokenKind::String},     {"character", TokenKind::String},
        {"escape", TokenKind::String},     {"comment", TokenKind::Comment},   {"number", TokenKind::Number},
        {"type", TokenKind::Type},         {"constructor", TokenKind::Type},  {"tag", TokenKind::Type},
        {"function", TokenKind::Function}, {"constant", TokenKind::Constant}, {"attribute", TokenKind::Attribute}};
    if (capture == "variable.builtin")
        return TokenKind::Keyword;
    const auto found = kinds.find(capture.substr(0, capture.find('.')));
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

struct Paint {
    Range range;
    std::uint16_t pattern = 0;
    /// None for code inside a string.
    std::optional<TokenKind> kind;
};

} // namespace

std::vector<HighlightSpan> highlightText(const Language& language, std::string_view text) {
    const Query& query = language.query(QueryFile::Highlights);
    const Tree tree(language.grammar(), text);
    std::vector<Paint> paints;
    Matcher(query, text, Matcher::Reach::Subtree).forEachMatch(tree.root(), [&](const TSQueryMatch& match) {
        for (const TSQueryCapture& capture : capturesOf(match))
            if (const auto kind = tokenKindOf(query.captureName(capture));
                kind || query.captureName(capture) == "embedded")
                paints.push_back({rangeOf(capture.node), match.pattern_index, kind});
    });
    // An inner node paints over an outer one, and a later pattern over an earlier.
    std::ranges::sort(paints, {}, [](const Paint& paint) { return std::pair(~paint.range.size(), paint.pattern); });
    std::vector<std::optional<TokenKind>> canvas(text.size());
    for (const Paint& paint : paints)
        std::fill_n(canvas.begin() + paint.range.start, paint.range.size(), paint.kind);

    std::vector<HighlightSpan> spans;
    for (Offset at = 0; at < canvas.size(); ++at) {
        if (canvas[at] && (at == 0 || canvas[at - 1] != canvas[at]))
            spans.push_back({at, at, *canvas[at]});
        if (canvas[at])
            spans.back().end = at + 1;
    }
    return spans;
}

} // namespace slop::syntax
