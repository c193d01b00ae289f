#pragma once

#include "syntax/source.h"

#include <map>

// Before a parse, what would derail the parser or only cost it time is overwritten. Every position stays as it was.
namespace slop::syntax {

enum class Masking {
    /// Only what the grammar cannot take.
    Obstacles,
    /// Also whatever does not bear on the names and extents of definitions, function bodies above all.
    Details,
};

struct Macro {
    Range range;
    Range name;
    /// After the name and the parameters.
    Offset body = 0;
};

/// An #if opens, an #endif closes, and an #else or #elif does neither.
struct Conditional {
    Offset at = 0;
    int step = 0;
};

/// Where a declaration begins when the macros before it are counted: with those on earlier lines, and without.
struct Lead {
    Offset start = 0;
    Offset head = 0;
};

struct Masked {
    std::string text;
    std::vector<Macro> macros;
    std::vector<Conditional> conditionals;
    /// By the position of the first token that the parser sees.
    std::map<Offset, Lead> leads;

    /// Whether the range holds part of a preprocessor conditional without the rest.
    bool tears(Range range) const;
};

Masked maskC(std::string_view text, Masking masking);
/// Only directives, and the later branches of conditionals whose branches cannot follow each other.
Masked maskConditionals(std::string_view text);

} // namespace slop::syntax
