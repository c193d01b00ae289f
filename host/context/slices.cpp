#include "context/slices.h"

#include "platform/hash.h"
#include "workspace/text.h"

#include <QByteArray>
#include <algorithm>

namespace slop::context {
namespace {

/// An anchor holds a short hash of each of the four lines on either side of the slice's start, and of its end.
/// They weigh more the nearer they are to the edge, and more inside the slice than outside it.
constexpr std::array edge_weights{1, 1, 2, 4, 9, 4, 2, 1};
constexpr int edge_reach = edge_weights.size() / 2;
constexpr std::size_t mark_digits = 4;
constexpr std::size_t edge_digits = edge_weights.size() * mark_digits;

class MarkedLines {
public:
    explicit MarkedLines(std::string_view text) : lines_(workspace::splitLines(text)) {
        for (const std::string_view line : lines_)
            marks_ += markOf(workspace::trimmed(line));
    }

    int count() const { return static_cast<int>(lines_.size()); }
    std::string_view line(int number) const { return lines_[number - 1]; }

    /// `inward` is 1 at a slice's first line and -1 at its last.
    std::string edge(int number, int inward) const {
        std::string marks;
        for (int offset = -edge_reach; offset < edge_reach; ++offset)
            marks += mark(number + offset * inward);
        return marks;
    }

    /// The line, from `first` on, whose surroundings are most like an edge's; of equals, the nearest to `expected`.
    std::optional<int> findEdge(std::string_view edge, int inward, int first, int expected) const {
        std::array<int, edge_weights.size()> weights{};
        int most = 0;
        for (std::size_t at = 0; at < weights.size(); ++at)
            most += weights[at] = edge_weights[at] * (edge.substr(at * mark_digits, mark_digits) == blank_ ? 1 : 4);
        std::optional<int> found;
        std::pair best{most / 4, 0};
        for (int number = first; number <= count(); ++number) {
            std::pair score{0, -std::abs(number - expected)};
            for (std::size_t at = 0; at < weights.size(); ++at)
                if (mark(number + (static_cast<int>(at) - edge_reach) * inward) ==
                    edge.substr(at * mark_digits, mark_digits))
                    score.first += weights[at];
            if (score > best)
                best = score, found = number;
        }
        return found;
    }

private:
    static std::string markOf(std::string_view line) {
        return QByteArray::number(0x10000U | (platform::quickHash(line) & 0xFFFFU), 16).mid(1).toStdString();
    }

    std::string_view mark(int number) const {
        return number < 1 || number > count()
                   ? std::string_view(blank_)
                   : std::string_view(marks_).substr((number - 1) * mark_digits, mark_digits);
    }

    std::vector<std::string_view> lines_;
    std::string marks_;
    std::string blank_ = markOf("");
};

Result<Slice> withinLines(Slice slice, const MarkedLines& lines) {
    if (slice.start_line < 1 || slice.end_line < slice.start_line || slice.start_line > lines.count())
        return Error{ErrorCode::Invalid, "Lines " + std::to_string(slice.start_line) + " to " +
                                             std::to_string(slice.end_line) + " are no range of a file with " +
                                             std::to_string(lines.count()) + " lines."};
    slice.end_line = std::min(slice.end_line, lines.count());
    return slice;
}

Result<Slice> followSlice(const Slice& slice, const MarkedLines& lines) {
    if (!slice.anchor || slice.anchor->size() != 2 * edge_digits || slice.start_line < 1 ||
        slice.end_line < slice.start_line)
        return withinLines(slice, lines);
    const std::string_view anchor = *slice.anchor;
    const int span = std::min(slice.end_line - slice.start_line, lines.count());
    const std::optional<int> start = lines.findEdge(anchor.substr(0, edge_digits), 1, 1, slice.start_line);
    const std::optional<int> end =
        lines.findEdge(anchor.substr(edge_digits), -1, start.value_or(1), start ? *start + span : slice.end_line);
    if (!start && !end)
        return Error{ErrorCode::NotFound, "What was at lines " + std::to_string(slice.start_line) + " to " +
                                              std::to_string(slice.end_line) + " is no longer in the file."};
    return withinLines({start ? *start : std::max(*end - span, 1), end ? *end : *start + span}, lines);
}

} // namespace

Result<Slice> anchorSlice(Slice slice, std::string_view text) {
    const MarkedLines lines(text);
    Result<Slice> anchored = slice.anchor ? followSlice(slice, lines) : withinLines(std::move(slice), lines);
    if (anchored)
        anchored->anchor = lines.edge(anchored->start_line, 1) + lines.edge(anchored->end_line, -1);
    return anchored;
}

Result<std::string> sliceText(std::span<const Slice> slices, std::string_view text) {
    const MarkedLines lines(text);
    std::string shown;
    Result<std::string> none = Error{ErrorCode::Invalid, "No lines are chosen."};
    bool any = false;
    for (const Slice& chosen : slices) {
        const Result<Slice> slice = followSlice(chosen, lines);
        shown += shown.empty() || shown.ends_with('\n') ? "" : "\n";
        if (!slice) {
            shown += "[" + slice.error().message + "]\n";
            none = slice.error();
            continue;
        }
        any = true;
        shown += "[lines " + std::to_string(slice->start_line) + "-" + std::to_string(slice->end_line) + "]\n";
        for (int number = slice->start_line; number <= slice->end_line; ++number)
            shown += lines.line(number);
    }
    return any ? shown : none;
}

} // namespace slop::context
