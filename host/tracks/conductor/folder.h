#pragma once

#include "protocol/effects.h"
#include "protocol/plans.h"
#include "tracks/conductor/markdown.h"
#include "workspace/workspace.h"

#include <set>

// The project's conductor/ folder. For the pool; nothing here writes. Errors are thrown as a Failure.
namespace slop::tracks {

std::string folderOfTrack(const std::string& id);

struct ConductorTrack {
    std::string id;
    std::string title;
    TaskCounts tasks;
    /// One for each task. Unless tickets.json says otherwise, each depends on the one before.
    std::vector<TicketState> tickets;
    /// Why it must not be run or written.
    std::optional<std::string> problem;
};

struct ConductorFolder {
    bool exists = false;
    std::vector<ConductorTrack> tracks;
    std::vector<std::string> warnings;
};

ConductorFolder readConductor(const workspace::Workspace& project);

/// An entry of tickets.json, which belongs to the task that has its title.
struct TicketDetails {
    std::string id;
    std::string task;
    std::vector<std::string> depends_on;
    /// The task's own lines when absent.
    std::optional<std::string> prompt;
    std::vector<std::string> target_files;
    std::optional<std::string> verify;
    bool manual = false;
    SLOP_FIELDS(id, task, depends_on, prompt, target_files, verify, manual)
};

struct TicketsFile {
    std::vector<TicketDetails> tickets;
    SLOP_FIELDS(tickets)
};

/// A track's plan.md and tickets.json as they are now.
struct TrackFiles {
    TrackFiles(const workspace::Workspace& project, const std::string& id, std::vector<std::string>& warnings);

    std::string plan;
    std::optional<std::string> details;
    PlanOutline outline;
    /// In the order of the outline's tasks.
    std::vector<TicketState> tickets;
    std::optional<std::string> problem;
};

/// The task's own lines, which are its prompt unless tickets.json has one.
std::string taskText(std::string_view plan, const PlanTask& task);
std::optional<std::string> readIfPresent(const workspace::Workspace& project, const std::string& path);

struct TrackEdits {
    /// By ticket id; absent for a ticket that was removed.
    std::map<std::string, std::optional<Ticket>> definitions;
    std::vector<Ticket> ticks;
};

/// Changes only the lines that the edits name, and ticks the track in tracks.md with its last task.
std::vector<FileChange> editTrack(const workspace::Workspace& project, const std::string& id, const TrackEdits& edits);
std::vector<FileChange> writeNewTrack(const workspace::Workspace& project, const TrackPlan& plan);
/// The documents that are missing, as outlines to fill in.
std::vector<FileChange> scaffoldConductor(const workspace::Workspace& project);

} // namespace slop::tracks
