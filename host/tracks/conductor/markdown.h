#pragma once

#include <string>
#include <vector>

// The conductor convention's Markdown. Offsets count the file's raw bytes.
namespace slop::tracks {

/// A task-list item that is not nested under another.
struct PlanTask {
    /// ' ', '~' or 'x'.
    char mark = ' ';
    std::size_t mark_at = 0;
    /// Without "Task:", emphasis and a finished task's commit.
    std::string title;
    std::size_t title_at = 0;
    /// Its lines, subtasks included.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string phase;
};

struct PlanOutline {
    std::string title;
    std::vector<PlanTask> tasks;
};

PlanOutline parsePlan(std::string_view text);

struct RegistryEntry {
    std::size_t mark_at = 0;
    std::string title;
    /// The folder in tracks/ that it links to; empty if there is none.
    std::string track;
};

std::vector<RegistryEntry> parseRegistry(std::string_view text);

/// What stays of a task's title when it is ticked, by us or by the conductor extension.
std::string taskKey(std::string_view title);

/// Lower-case words joined by `separator`, for ids.
std::string slugOf(std::string_view title, char separator);

} // namespace slop::tracks
