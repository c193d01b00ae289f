#include "syntax/source.h"

namespace slop::syntax {

Offset textStart(std::string_view text) {
    return text.starts_with(workspace::utf8_bom) ? wholeOf(workspace::utf8_bom).end : 0;
}

Offset lineStart(std::string_view text, Offset at) {
    const std::size_t newline = text.substr(0, at).rfind('\n');
    return newline == std::string_view::npos ? std::min(at, textStart(text)) : static_cast<Offset>(newline + 1);
}

Offset lineEnd(std::string_view text, Offset at) {
    return static_cast<Offset>(std::min(text.find('\n', at), text.size()));
}

Offset skipSpace(std::string_view text, Offset at) {
    while (at < text.size() && isSpace(text[at]))
        ++at;
    return at;
}

Offset skipSpaceBack(std::string_view text, Offset at) {
    while (at > 0 && isSpace(text[at - 1]))
        --at;
    return at;
}

std::string_view indentAt(std::string_view text, Offset at) {
    text.remove_prefix(lineStart(text, at));
    return text.substr(0, text.find_first_not_of(" \t"));
}

bool startsLine(std::string_view text, Offset at) {
    while (at > 0 && isOneOf(text[at - 1], " \t"))
        --at;
    return at <= textStart(text) || text[at - 1] == '\n';
}

int countNewlines(std::string_view text) {
    return static_cast<int>(std::ranges::count(text, '\n'));
}

std::string withoutSpace(std::string_view text) {
    std::string dense(text);
    std::erase_if(dense, isSpace);
    return dense;
}

std::string oneLine(std::string_view text, std::size_t limit) {
    std::string line;
    for (const char c : trimmed(text)) {
        const bool inside_character = (c & 0xC0) == 0x80;
        if (line.size() >= limit && !inside_character)
            return line + "...";
        if (!isSpace(c))
            line += c;
        else if (!line.ends_with(' '))
            line += ' ';
    }
    return line;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        pieces.push_back(text.substr(0, at));
        text.remove_prefix(at + separator.size());
    }
    pieces.push_back(text);
    return pieces;
}

bool covers(const std::vector<Range>& ranges, Offset at) {
    const auto next = std::ranges::upper_bound(ranges, at, {}, &Range::end);
    return next != ranges.end() && next->start <= at;
}

LineTable::LineTable(std::string_view text) {
    for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
        starts_.push_back(static_cast<Offset>(at + 1));
}

} // namespace slop::syntax
