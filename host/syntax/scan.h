#pragma once

#include "syntax/language.h"
#include "syntax/source.h"

namespace slop::syntax {

class Tree;

/// What references.scm finds in the whole of a text. The ranges are in order and do not overlap.
struct Scan {
    /// Comments and the text of strings.
    std::vector<Range> prose;
    /// Literals whose value would change with their indentation.
    std::vector<Range> verbatim;
    std::vector<std::string> imports;
};

Scan scanText(const Language& language, std::string_view text);
/// From the tree of the text as it is, which does not do for the C family.
Scan scanTree(const Language& language, std::string_view text, const Tree& tree);

} // namespace slop::syntax
