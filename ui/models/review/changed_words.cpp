#include "models/review/changed_words.h"

#include <algorithm>
#include <cctype>
#include <span>

namespace slop::ui {
namespace {

using WordSpan = std::span<const std::string_view>;

/// Past this many pairs of words, all between the common ends counts as changed.
constexpr std::size_t max_word_pairs = 250'000;

bool isWordByte(unsigned char byte) {
    return byte >= 0x80 || byte == '_' || std::isalnum(byte);
}

std::vector<std::string_view> splitWords(std::string_view line) {
    std::vector<std::string_view> words;
    while (!line.empty()) {
        const auto length = std::ranges::find_if_not(line, isWordByte) - line.begin();
        words.push_back(line.substr(0, std::max<std::size_t>(length, 1)));
        line.remove_prefix(words.back().size());
    }
    return words;
}

void markWord(std::vector<ByteRange>& marks, std::string_view line, std::string_view word) {
    const std::size_t start = word.data() - line.data();
    const bool joins = !marks.empty() &&
                       (marks.back().end == start || (marks.back().end + 1 == start && line[marks.back().end] == ' '));
    if (joins)
        marks.back().end = start + word.size();
    else
        marks.push_back({start, start + word.size()});
}

/// Calls `removed` and `added` for the words outside a longest common subsequence.
template <class Removed, class Added>
void alignWords(WordSpan left, WordSpan right, Removed removed, Added added) {
    std::size_t row = 0;
    std::size_t column = 0;
    if (left.size() * right.size() <= max_word_pairs) {
        const std::size_t stride = right.size() + 1;
        std::vector<int> lengths((left.size() + 1) * stride);
        const auto common = [&](std::size_t i, std::size_t j) -> int& { return lengths[i * stride + j]; };
        for (std::size_t i = left.size(); i-- > 0;)
            for (std::size_t j = right.size(); j-- > 0;)
                common(i, j) =
                    left[i] == right[j] ? common(i + 1, j + 1) + 1 : std::max(common(i + 1, j), common(i, j + 1));
        while (row < left.size() && column < right.size()) {
            if (left[row] == right[column]) {
                ++row;
                ++column;
            } else if (common(row + 1, column) >= common(row, column + 1)) {
                removed(left[row++]);
            } else {
                added(right[column++]);
            }
        }
    }
    std::ranges::for_each(left.subspan(row), removed);
    std::ranges::for_each(right.subspan(column), added);
}

bool isMostlyMarked(std::string_view line, const std::vector<ByteRange>& marks) {
    std::size_t marked = 0;
    for (const ByteRange& mark : marks)
        marked += mark.end - mark.start;
    const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
    return marked * 4 > (line.size() - indent) * 3;
}

} // namespace

ChangedWords changedWords(std::string_view before, std::string_view after) {
    const auto old_words = splitWords(before);
    const auto new_words = splitWords(after);
    const auto [old_first, new_first] = std::ranges::mismatch(old_words, new_words);
    const auto [old_last, new_last] = std::mismatch(old_words.rbegin(), std::make_reverse_iterator(old_first),
                                                    new_words.rbegin(), std::make_reverse_iterator(new_first));
    ChangedWords marks;
    alignWords(
        WordSpan(old_first, old_last.base()), WordSpan(new_first, new_last.base()),
        [&](std::string_view word) { markWord(marks.before, before, word); },
        [&](std::string_view word) { markWord(marks.after, after, word); });
    return isMostlyMarked(before, marks.before) && isMostlyMarked(after, marks.after) ? ChangedWords{} : marks;
}

} // namespace slop::ui
