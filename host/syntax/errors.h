#pragma once

#include "syntax/language.h"

namespace slop::syntax {

/// The line of the first syntax error that `after` has and `before` has not. Throws what cannot be parsed.
std::optional<int> firstAddedError(const Language& language, std::string_view before, std::string_view after);
std::optional<int> firstAddedJsonError(std::string_view before, std::string_view after);

} // namespace slop::syntax
