#include "lines.h"

#include <algorithm>

namespace files {

Lines::Lines(std::string bytes) : bytes_(std::move(bytes)) {
    for (std::size_t at = bytes_.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < bytes_.size();) {
        starts_.push_back(at);
        at = std::min(bytes_.find('\n', at), bytes_.size()) + 1;
    }
    starts_.push_back(bytes_.size());
}

std::string_view Lines::text(std::size_t line) const {
    std::string_view text = std::string_view(bytes_).substr(start(line), start(line + 1) - start(line));
    text.remove_suffix(text.ends_with("\r\n") ? 2 : text.ends_with('\n') ? 1 : 0);
    return text;
}

std::string Lines::numbered(std::size_t line, std::size_t max_bytes) const {
    const std::string_view whole = text(line);
    std::string shown = std::to_string(line) + '\t';
    if (whole.size() <= max_bytes)
        return shown.append(whole) + '\n';
    while (max_bytes > 0 && (static_cast<unsigned char>(whole[max_bytes]) & 0xC0U) == 0x80U)
        --max_bytes;
    return shown.append(whole.substr(0, max_bytes)) + "[cut: " + std::to_string(whole.size() - max_bytes) +
           " more bytes]\n";
}

} // namespace files
