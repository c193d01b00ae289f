#pragma once

#include <string>
#include <vector>

namespace slop::ui {

/// A range of a text's bytes that is small enough to parse and lay out within a frame.
struct Segment {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// What to put first so that it parses alone: the opening of the fence, or the head of the table, that it is in.
    std::string reopening;

    bool operator==(const Segment&) const = default;
};

constexpr std::size_t max_segment_bytes = 6000;
constexpr int max_segment_lines = 100;

enum class TextFormat { Plain, Markdown };

/// Covers the text in order. Markdown is cut between its blocks where it can be.
std::vector<Segment> cutIntoSegments(std::string_view text, TextFormat format);

/// The last lines of a text, within the size of a segment.
Segment lastLines(std::string_view text, int count);

} // namespace slop::ui
