#pragma once

#include <array>
#include <string_view>

// The MCP revisions that our client and our server speak.
namespace slop::agent {

inline constexpr std::string_view stateless_revision = "2026-07-28";
/// Newest first.
inline constexpr std::array<std::string_view, 4> handshake_revisions{"2025-11-25", "2025-06-18", "2025-03-26",
                                                                     "2024-11-05"};
/// The error code for any other.
inline constexpr int unsupported_revision = -32022;

} // namespace slop::agent
