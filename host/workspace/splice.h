#pragma once

#include <string>
#include <string_view>

namespace slop::workspace {

/// `bytes` with a range replaced by `text`, which is fitted to the file: lines that stay keep their endings, new ones
/// follow their neighbours', and a byte order mark is neither lost nor doubled. The range lies within the bytes.
std::string spliceText(std::string_view bytes, std::size_t offset, std::size_t length, std::string_view text);

} // namespace slop::workspace
