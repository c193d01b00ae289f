#include "workspace/splice.h"

#include "workspace/text.h"

#include <algorithm>
#include <unordered_map>

namespace slop::workspace {
namespace {

using LineViews = std::vector<std::string_view>;

std::string_view endingOfLine(std::string_view line) {
    return line.substr(withoutEnding(line).size());
}

/// The ending of the line that holds the offset, or of the one before if it has none.
std::string_view endingNear(std::string_view bytes, std::size_t offset) {
    const std::size_t next = bytes.find('\n', offset);
    return endingOfLine(bytes.substr(0, (next != std::string_view::npos ? next : bytes.rfind('\n')) + 1));
}

/// For each new line, the old line that it repeats or replaces; empty where there is none.
LineViews counterparts(const LineViews& old_lines, const LineViews& new_lines) {
    LineViews found(new_lines.size());
    std::size_t first = 0;
    std::size_t old_end = old_lines.size();
    std::size_t new_end = new_lines.size();
    const auto same = [&](std::size_t old_at, std::size_t new_at) {
        return withoutEnding(old_lines[old_at]) == withoutEnding(new_lines[new_at]);
    };
    for (; first < std::min(old_end, new_end) && same(first, first); ++first)
        found[first] = old_lines[first];
    while (first < std::min(old_end, new_end) && same(old_end - 1, new_end - 1))
        found[--new_end] = old_lines[--old_end];

    std::unordered_map<std::string_view, LineViews> unused;
    for (std::size_t at = old_end; at-- > first;)
        unused[withoutEnding(old_lines[at])].push_back(old_lines[at]);
    for (std::size_t at = first; at < new_end; ++at) {
        if (const auto equal = unused.find(withoutEnding(new_lines[at]));
            equal != unused.end() && !equal->second.empty()) {
            found[at] = equal->second.back();
            equal->second.pop_back();
        } else if (old_end == new_end || (at == first && first < old_end)) {
            found[at] = old_lines[at];
        }
    }
    return found;
}

std::string fitEndings(std::string_view old_text, std::string_view text, std::string_view ending) {
    const LineViews lines = splitLines(text);
    const LineViews old_lines = counterparts(splitLines(old_text), lines);
    std::string fitted;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (old_lines[at].ends_with('\n'))
            ending = endingOfLine(old_lines[at]);
        fitted.append(withoutEnding(lines[at])).append(lines[at].ends_with('\n') ? ending : "");
    }
    return fitted;
}

} // namespace

std::string spliceText(std::string_view bytes, std::size_t offset, std::size_t length, std::string_view text) {
    std::size_t end = offset + length;
    if (bytes.starts_with(utf8_bom) && offset <= utf8_bom.size()) {
        offset = utf8_bom.size();
        end = std::max(end, offset);
        text.remove_prefix(text.starts_with(utf8_bom) ? utf8_bom.size() : 0);
    }
    const auto splits_crlf = [&](std::size_t at) { return at > 0 && bytes.substr(at - 1).starts_with("\r\n"); };
    offset -= splits_crlf(offset) ? 1 : 0;
    if (splits_crlf(end)) {
        --end;
        text.remove_suffix(text.ends_with('\r') ? 1 : 0);
    }
    const std::string_view ending = endingNear(bytes, offset);
    std::string result(bytes.substr(0, offset));
    result += ending.empty() ? std::string(text) : fitEndings(bytes.substr(offset, end - offset), text, ending);
    return result.append(bytes.substr(end));
}

} // namespace slop::workspace
