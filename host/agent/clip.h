#pragma once

#include <string>
#include <string_view>

namespace slop::agent {

/// The text's first bytes, cut between characters.
inline std::string_view head(std::string_view text, std::size_t bytes) {
    while (bytes > 0 && bytes < text.size() && (static_cast<unsigned char>(text[bytes]) & 0xC0) == 0x80)
        --bytes;
    return text.substr(0, bytes);
}

/// The text, or its head and a line that says how much is missing.
inline std::string clip(std::string_view text, std::size_t bytes) {
    std::string kept(head(text, bytes));
    if (kept.size() < text.size())
        kept += "\n[" + std::to_string(text.size() - kept.size()) + " more bytes are left out]";
    return kept;
}

} // namespace slop::agent
