#include "syntax/structure.h"

namespace slop::syntax {
namespace {

/// A cut that would leave an empty line takes the line with it.
Range withEmptiedLine(const Cut& cut, std::string_view text) {
    if (!cut.replacement.empty() || !startsLine(text, cut.range.start))
        return cut.range;
    const Offset end = lineEnd(text, cut.range.end);
    if (skipSpace(text, cut.range.end) < end)
        return cut.range;
    return {lineStart(text, cut.range.start), std::min(end + 1, wholeOf(text).end)};
}

std::string withTidyLines(std::string_view text) {
    std::string tidy;
    tidy.reserve(text.size() + 1);
    bool gap = false;
    for (Offset at = 0; at < text.size(); at = lineEnd(text, at) + 1) {
        std::string_view line = Range{at, lineEnd(text, at)}.in(text);
        line = line.substr(0, skipSpaceBack(line, wholeOf(line).end));
        if (!line.empty())
            tidy.append(gap && !tidy.empty() ? "\n" : "").append(line).push_back('\n');
        gap = line.empty();
    }
    return tidy;
}

} // namespace

std::string renderSkeleton(const Structure& structure, std::string_view text) {
    std::vector<const Cut*> cuts;
    for (const Cut& cut : structure.cuts)
        cuts.push_back(&cut);
    std::ranges::sort(cuts, {}, [](const Cut* cut) { return std::pair(cut->range.start, ~cut->range.end); });
    std::string skeleton;
    Offset done = textStart(text);
    for (const Cut* cut : cuts) {
        if (cut->range.start < done)
            continue;
        const Range range = withEmptiedLine(*cut, text);
        skeleton.append(Range{done, std::max(done, range.start)}.in(text)).append(cut->replacement);
        done = range.end;
    }
    return withTidyLines(skeleton.append(text.substr(done)));
}

std::string renderOutline(const Structure& structure, std::string_view text) {
    const LineTable lines(text);
    std::string outline;
    for (const Symbol& symbol : structure.symbols) {
        for (int parent = symbol.parent; parent >= 0; parent = structure.symbols[parent].parent)
            outline += "  ";
        const int first = lines.lineOf(symbol.range.start);
        const int last = lines.lineOf(symbol.range.end - 1);
        outline.append(symbol.kind).append(" ").append(symbol.name).append(" ").append(std::to_string(first));
        if (last > first)
            outline.append("-").append(std::to_string(last));
        outline += '\n';
    }
    return outline;
}

} // namespace slop::syntax
