#include "context/tokens.h"

namespace slop::context {

std::int64_t estimateTokens(std::string_view text) {
    return static_cast<std::int64_t>((text.size() + 3) / 4);
}

} // namespace slop::context
