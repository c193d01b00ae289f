#pragma once

#include "protocol/command.h"

namespace slop {

enum class TokenKind { Keyword, String, Comment, Number, Type, Function, Constant, Attribute };
SLOP_ENUM(TokenKind, "keyword", "string", "comment", "number", "type", "function", "constant", "attribute")

/// Offsets count UTF-8 bytes.
struct HighlightSpan {
    std::uint32_t start = 0;
    std::uint32_t end = 0;
    TokenKind kind = TokenKind::Keyword;
    SLOP_FIELDS(start, end, kind)
};

struct Highlight {
    static constexpr CommandInfo info{"POST", "/api/syntax/highlight", "Syntax classes of a text; none if unknown"};
    struct Reply {
        /// In order, without overlaps.
        std::vector<HighlightSpan> spans;
        SLOP_FIELDS(spans)
    };
    /// A file's path, or a language as a Markdown fence names it.
    std::string language;
    std::string text;
    SLOP_FIELDS(language, text)
};

} // namespace slop
