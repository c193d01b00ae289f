#pragma once

#include "protocol/command.h"

// Tracks and their tickets. Titles, prompts and reasons come from files and models, and are untrusted text.
namespace slop {

constexpr std::size_t max_tickets = 20'000;

struct Ticket {
    std::string id;
    std::string title;
    std::string prompt;
    std::vector<std::string> depends_on;
    /// The worker gets these in full, and what they import as skeletons.
    std::vector<std::string> target_files;
    /// A script that exits with 0 once the work is right.
    std::optional<std::string> verify;
    /// The heading that it stands under in plan.md.
    std::optional<std::string> phase;
    /// A person's task, which no worker takes.
    bool manual = false;
    SLOP_FIELDS(id, title, prompt, depends_on, target_files, verify, phase, manual)
    bool operator==(const Ticket&) const = default;
};

enum class TicketStatus { Todo, InProgress, Completed, Blocked };
SLOP_ENUM(TicketStatus, "todo", "in_progress", "completed", "blocked")

struct TicketState : Ticket {
    TicketStatus status = TicketStatus::Todo;
    std::optional<std::string> reason;
    /// The ticket upstream that failed, where this one did not fail itself.
    std::optional<std::string> blocked_by;
    int attempts = 0;
    /// Completed, but plan.md does not say so yet.
    bool unticked = false;
    /// Its dependencies were changed with the ordinary token, so they differ from those in conductor/.
    bool rewired = false;
    SLOP_FIELDS(id, title, prompt, depends_on, target_files, verify, phase, manual, status, reason, blocked_by,
                attempts, unticked, rewired)
    bool operator==(const TicketState&) const = default;
};

/// Paused also stands for a run that was stopped, or that ended with the program; RunTrack continues it.
enum class TrackState { Todo, Running, Paused, Completed, Blocked };
SLOP_ENUM(TrackState, "todo", "running", "paused", "completed", "blocked")

/// Every change and command asks; or each worker has a confined copy of the project, and its whole diff asks once.
enum class ReviewMode { Step, Ticket };
SLOP_ENUM(ReviewMode, "step", "ticket")

struct TaskCounts {
    int done = 0;
    int active = 0;
    int todo = 0;
    SLOP_FIELDS(done, active, todo)
    bool operator==(const TaskCounts&) const = default;
};

struct TrackSummary {
    std::string id;
    std::string title;
    TrackState state = TrackState::Todo;
    /// `todo` includes the blocked ones.
    TaskCounts tasks;
    int blocked = 0;
    /// Whether a run is under way, paused or not.
    bool started = false;
    ReviewMode review = ReviewMode::Step;
    /// Where its files are, relative to the project. A track made with CreateTrack has none.
    std::optional<std::string> folder;
    /// Why it cannot run, or why its files could not be written.
    std::optional<std::string> problem;
    SLOP_FIELDS(id, title, state, tasks, blocked, started, review, folder, problem)
    bool operator==(const TrackSummary&) const = default;
};

struct Track : TrackSummary {
    std::vector<TicketState> tickets;
    SLOP_FIELDS(id, title, state, tasks, blocked, started, review, folder, problem, tickets)
};

struct TrackList {
    std::vector<TrackSummary> tracks;
    std::vector<std::string> warnings;
    /// The track that was run last.
    std::optional<std::string> active;
    bool paused = false;
    /// Whether the project has a conductor/ folder.
    bool conductor = false;
    SLOP_FIELDS(tracks, warnings, active, paused, conductor)
};

struct ListTracks {
    static constexpr CommandInfo info{"GET", "/api/mma/tracks", "The tracks, with conductor/ read afresh"};
    using Reply = TrackList;
};

struct GetTrack {
    static constexpr CommandInfo info{"GET", "/api/mma/tracks/{id}", "A track with its tickets"};
    using Reply = Track;
    std::string id;
    SLOP_FIELDS(id)
};

struct CreatedId {
    std::string id;
    SLOP_FIELDS(id)
};

struct CreateTrack {
    static constexpr CommandInfo info{"POST", "/api/mma/tracks", "Create a track, kept outside the project"};
    using Reply = CreatedId;
    std::string title;
    /// Required.
    std::optional<std::vector<Ticket>> tickets;
    SLOP_FIELDS(title, tickets)
};

struct DeleteTrack {
    static constexpr CommandInfo info{"POST", "/api/mma/tracks/{id}/delete",
                                      "Forget a track that has no files in conductor/", Authority::Approver};
    using Reply = Nothing;
    std::string id;
    SLOP_FIELDS(id)
};

/// Where only blocked tickets are left, it retries them.
struct RunTrack {
    static constexpr CommandInfo info{"POST", "/api/mma/tracks/{id}/run",
                                      "Start or continue a track; review by ticket needs the approver token"};
    using Reply = Nothing;
    std::string id;
    /// By step when absent.
    std::optional<ReviewMode> review;
    /// Each worker waits for StartWorker, with its prompt and context open to editing.
    bool step_mode = false;
    SLOP_FIELDS(id, review, step_mode)
};

struct StopTrack {
    static constexpr CommandInfo info{"POST", "/api/mma/tracks/{id}/stop",
                                      "End a track's workers; their tickets are to do again"};
    using Reply = Nothing;
    std::string id;
    SLOP_FIELDS(id)
};

struct GetReviewModes {
    static constexpr CommandInfo info{"GET", "/api/mma/review-modes", "Whether this system can review by ticket"};
    struct Reply {
        bool by_ticket = false;
        std::optional<std::string> why_not;
        SLOP_FIELDS(by_ticket, why_not)
    };
};

struct SaveTicket {
    static constexpr CommandInfo info{"POST", "/api/mma/tracks/{id}/tickets",
                                      "Add a ticket, or replace the one with its id", Authority::Approver};
    using Reply = Nothing;
    std::string id;
    Ticket ticket;
    SLOP_FIELDS(id, ticket)
};

struct RemoveTicket {
    static constexpr CommandInfo info{"POST", "/api/mma/tracks/{id}/tickets/{ticket}/remove",
                                      "Remove a ticket; its dependants take over its dependencies",
                                      Authority::Approver};
    using Reply = Nothing;
    std::string id;
    std::string ticket;
    SLOP_FIELDS(id, ticket)
};

struct RetryTicket {
    static constexpr CommandInfo info{"POST", "/api/mma/tracks/{id}/tickets/{ticket}/retry",
                                      "Reopen a blocked ticket and its dependants, and run the track"};
    using Reply = Nothing;
    std::string id;
    std::string ticket;
    SLOP_FIELDS(id, ticket)
};

struct CompleteTicket {
    static constexpr CommandInfo info{"POST", "/api/mma/tracks/{id}/tickets/{ticket}/complete",
                                      "Mark a ticket as done by a person", Authority::Approver};
    using Reply = Nothing;
    std::string id;
    std::string ticket;
    SLOP_FIELDS(id, ticket)
};

enum class DependencyOp { Add, Remove, Set };
SLOP_ENUM(DependencyOp, "add", "remove", "set")

struct MutateDag {
    static constexpr CommandInfo info{"POST", "/api/mma/dag/mutate", "Change what a ticket depends on"};
    using Reply = Nothing;
    /// The active track when absent.
    std::optional<std::string> track;
    DependencyOp op = DependencyOp::Add;
    std::string ticket;
    /// Required.
    std::optional<std::vector<std::string>> depends_on;
    SLOP_FIELDS(track, op, ticket, depends_on)
};

struct PausePipeline {
    static constexpr CommandInfo info{"POST", "/api/mma/pipeline/pause", "Start no worker and no model request"};
    using Reply = Nothing;
};

struct ResumePipeline {
    static constexpr CommandInfo info{"POST", "/api/mma/pipeline/resume", "End the pause"};
    using Reply = Nothing;
};

struct ScaffoldConductor {
    static constexpr CommandInfo info{"POST", "/api/mma/scaffold", "Write the conductor/ documents that are missing",
                                      Authority::Approver};
    using Reply = Nothing;
};

struct TrackUpdated {
    static constexpr EventInfo info{Category::Mma, "track.updated"};
    TrackSummary track;
    /// Those that are new or have changed.
    std::vector<TicketState> tickets;
    std::vector<std::string> removed;
    SLOP_FIELDS(track, tickets, removed)
};

/// A track came or went, or another became the active one. Fetch ListTracks.
struct TracksChanged {
    static constexpr EventInfo info{Category::Mma, "tracks.changed"};
};

struct PipelineChanged {
    static constexpr EventInfo info{Category::Mma, "pipeline.changed"};
    bool paused = false;
    SLOP_FIELDS(paused)
};

} // namespace slop
