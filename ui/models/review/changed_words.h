#pragma once

#include <string_view>
#include <vector>

namespace slop::ui {

struct ByteRange {
    std::size_t start = 0;
    std::size_t end = 0;
    bool operator==(const ByteRange&) const = default;
};

struct ChangedWords {
    std::vector<ByteRange> before;
    std::vector<ByteRange> after;
};

/// The words by which two versions of a line differ, in order. None when the lines have too little in common for
/// marks to help.
ChangedWords changedWords(std::string_view before, std::string_view after);

} // namespace slop::ui
