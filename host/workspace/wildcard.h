#pragma once

#include <string_view>

namespace slop::workspace {

/// Git's patterns: `*`, `?` and `[a-z]` within a name, `**` as a whole name for any folders, and `\` to escape.
/// The time is at most the product of the two lengths.
bool matchesWildcard(std::string_view pattern, std::string_view path);

} // namespace slop::workspace
