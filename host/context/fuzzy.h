#pragma once

#include <optional>
#include <string_view>

namespace slop::context {

/// How well a path or a qualified name matches, if it has the lower-case query's letters in order. Higher is better:
/// letters that are adjacent, that start words, or that lie in the last name.
std::optional<int> fuzzyScore(std::string_view query, std::string_view text);

} // namespace slop::context
