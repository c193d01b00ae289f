#pragma once

#include "protocol/highlight.h"
#include "syntax/language.h"

namespace slop::syntax {

/// Throws what cannot be parsed.
std::vector<HighlightSpan> highlightText(const Language& language, std::string_view text);

} // namespace slop::syntax
