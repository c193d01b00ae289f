#include "syntax/masking.h"

#include <array>
#include <optional>

namespace slop::syntax {
namespace {

constexpr auto python_specials = [] {
    std::array<bool, 256> table{};
    for (const char c : std::string_view("\n#\\'\"([{}])"))
        table[static_cast<unsigned char>(c)] = true;
    return table;
}();

struct LogicalLine {
    /// Without the indentation and a final comment.
    Range code;
    Offset indent = 0;
};

std::optional<Offset> skipPythonString(std::string_view text, Offset at) {
    const char quote = text[at];
    const std::string_view triple = quote == '"' ? "\"\"\"" : "'''";
    const bool is_triple = text.substr(at).starts_with(triple);
    for (at += is_triple ? 3 : 1; at < text.size(); ++at) {
        if (text[at] == '\\')
            at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
        else if (text[at] == quote && (!is_triple || text.substr(at).starts_with(triple)))
            return at + (is_triple ? 3 : 1);
        else if (text[at] == '\n' && !is_triple)
            break;
    }
    return std::nullopt;
}

/// Where the code of the logical line that starts here ends.
std::optional<Offset> endOfLogicalLine(std::string_view text, Offset at) {
    int depth = 0;
    while (at < text.size()) {
        const char c = text[at];
        if (!python_specials[static_cast<unsigned char>(c)]) {
            ++at;
        } else if ((c == '\n' || c == '#') && depth == 0) {
            break;
        } else if (c == '#') {
            at = lineEnd(text, at);
        } else if (c == '\\') {
            at = std::min(lineEnd(text, at) + 1, wholeOf(text).end);
        } else if (c == '"' || c == '\'') {
            const std::optional<Offset> end = skipPythonString(text, at);
            if (!end)
                return std::nullopt;
            at = *end;
        } else {
            depth += c == '\n' ? 0 : c == '(' || c == '[' || c == '{' ? 1 : -1;
            ++at;
        }
    }
    return depth == 0 ? std::optional(skipSpaceBack(text, at)) : std::nullopt;
}

std::vector<LogicalLine> logicalLines(std::string_view text) {
    std::vector<LogicalLine> lines;
    for (Offset at = textStart(text); at < text.size(); at = lineEnd(text, at)) {
        Offset indent = 0;
        for (; at < text.size() && isSpace(text[at]); ++at)
            indent = text[at] == ' ' ? indent + 1 : text[at] == '\t' ? indent + 8 : 0;
        if (at == text.size() || text[at] == '#')
            continue;
        const std::optional<Offset> end = endOfLogicalLine(text, at);
        if (!end)
            return {};
        lines.push_back({{at, *end}, indent});
        at = *end;
    }
    return lines;
}

bool opensFunction(std::string_view code) {
    return code.ends_with(':') && (code.starts_with("def ") || code.starts_with("async def "));
}

bool couldBeDocstring(std::string_view code) {
    return code.substr(0, 2).find_first_of("\"'") != std::string_view::npos;
}

} // namespace

std::string maskPythonBodies(std::string_view text) {
    std::string masked(text);
    const std::vector<LogicalLine> lines = logicalLines(text);
    for (std::size_t next = 0; next < lines.size();) {
        const LogicalLine& header = lines[next++];
        if (!opensFunction(header.code.in(text)))
            continue;
        std::size_t first = next;
        while (next < lines.size() && lines[next].indent > header.indent)
            ++next;
        if (first < next && couldBeDocstring(lines[first].code.in(text)))
            ++first;
        // One long number is the quickest thing to parse.
        if (first < next)
            std::fill(masked.begin() + lines[first].code.start, masked.begin() + lines[next - 1].code.end, '1');
    }
    return masked;
}

} // namespace slop::syntax
