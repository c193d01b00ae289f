#pragma once

#include "syntax/masking.h"

namespace slop::syntax {

struct CToken {
    enum class Kind : std::uint8_t { Word, Literal, Symbol };
    Range range;
    Kind kind = Kind::Symbol;
    /// How many line breaks lie between it and the token before.
    std::uint8_t breaks = 0;
    /// For an opening bracket, the index of the one that closes it. Otherwise its own index.
    std::uint32_t partner = 0;
};

/// C or C++ as far as it can be read without expanding macros.
struct CTokens {
    /// Without directives. Of a conditional whose branches cannot follow each other, only the first.
    std::vector<CToken> tokens;
    /// Directives, and the branches that were left out.
    std::vector<Range> omitted;
    /// Comments, and string and character literals.
    std::vector<Range> prose;
    std::vector<std::string_view> includes;
    std::vector<Macro> macros;
    std::vector<Conditional> conditionals;
    bool balanced = true;
};

CTokens tokeniseC(std::string_view text);

/// Whether a word is spelt as macros usually are: UPPER_CASE, or ending so.
bool looksLikeMacro(std::string_view word);

} // namespace slop::syntax
