#pragma once

#include "syntax/structure.h"

#include <optional>

namespace slop::syntax {

/// Ties doc comments to their symbols and cuts them to their first paragraph; cuts other comments out.
/// `comments` are those outside bodies.
void settleComments(Structure& structure, std::string_view text, std::vector<Range> comments);

/// What follows the first paragraph of a comment or a docstring, up to its closing mark.
std::optional<Cut> cutLaterParagraphs(std::string_view text, Range doc);

} // namespace slop::syntax
