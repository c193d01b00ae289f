#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace slop::platform {

/// For digests and content addresses: 64 hexadecimal digits.
std::string sha256(std::string_view bytes);

/// For caches. The same on every system and in every release.
std::uint64_t quickHash(std::string_view bytes, std::uint64_t seed = 0);

/// Unguessable hexadecimal text from this many random bytes.
std::string randomHex(int bytes);

} // namespace slop::platform
