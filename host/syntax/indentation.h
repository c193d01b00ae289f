#pragma once

#include "syntax/language.h"
#include "syntax/source.h"

namespace slop::syntax {

/// `code`, however it came indented, as it should stand in place of `old` in `text`. The first line has no
/// indentation, since the place's own stays. Lines inside literals that would change their value are left alone.
std::string reindent(const Language& language, std::string_view code, std::string_view text, Range old);

} // namespace slop::syntax
