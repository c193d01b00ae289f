#pragma once

#include <cstdint>
#include <string_view>

namespace slop::context {

/// An estimate of the text's o200k token count.
std::int64_t estimateTokens(std::string_view text);

} // namespace slop::context
