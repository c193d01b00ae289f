#pragma once

#include <span>
#include <string>

namespace slop::gate {

/// "1 file", "3 files".
std::string counted(std::size_t count, std::string_view noun);

/// "a, b, c and 7 more".
std::string listed(std::span<const std::string> names, std::size_t most = 8);

/// As valid text that a model may take: without keys and tokens, and with the middle cut from one that is too long.
std::string fitReport(std::string_view bytes);

} // namespace slop::gate
