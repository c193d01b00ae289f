#pragma once

#include "protocol/command.h"
#include "protocol/entries.h"

// Workers of every tier: each is one turn with no history.
namespace slop {

enum class WorkerState { Running, Done, Failed, Killed };
SLOP_ENUM(WorkerState, "running", "done", "failed", "killed")

enum class WorkerActivity { Preparing, AwaitingStart, Working, AwaitingApproval, Verifying, Merging, Ended };
SLOP_ENUM(WorkerActivity, "preparing", "awaiting start", "working", "awaiting approval", "verifying", "merging",
          "ended")

struct WorkerInfo {
    std::string uid;
    int tier = 3;
    std::optional<std::string> track;
    /// Empty for a worker that has no ticket.
    std::string ticket;
    std::string label;
    std::string model;
    int attempt = 1;
    WorkerState state = WorkerState::Running;
    WorkerActivity activity = WorkerActivity::Preparing;
    std::optional<std::string> error;
    std::int64_t started_ms = 0;
    std::optional<std::int64_t> ended_ms;
    Usage usage;
    /// Estimates: of its context, and of the same files sent whole.
    std::int64_t context_tokens = 0;
    std::int64_t whole_tokens = 0;
    /// Its prompt with the context, replies, tool calls, and its check and merge as calls of "verify" and "merge".
    std::vector<Entry> trace;
    SLOP_FIELDS(uid, tier, track, ticket, label, model, attempt, state, activity, error, started_ms, ended_ms, usage,
                context_tokens, whole_tokens, trace)
};

struct ListWorkers {
    static constexpr CommandInfo info{"GET", "/api/mma/workers", "Running workers and the last 1,000 ended ones"};
    struct Reply {
        std::vector<WorkerInfo> workers;
        SLOP_FIELDS(workers)
    };
    /// Leaves the traces empty.
    bool brief = false;
    SLOP_FIELDS(brief)
};

struct GetWorker {
    static constexpr CommandInfo info{"GET", "/api/mma/workers/{uid}", "A worker with its trace"};
    using Reply = WorkerInfo;
    std::string uid;
    SLOP_FIELDS(uid)
};

struct SpawnWorker {
    static constexpr CommandInfo info{"POST", "/api/mma/workers/spawn", "Start a worker that belongs to no track"};
    struct Reply {
        std::string uid;
        SLOP_FIELDS(uid)
    };
    std::string prompt;
    /// Paths, sent in full.
    std::vector<std::string> context;
    SLOP_FIELDS(prompt, context)
};

struct KillWorker {
    static constexpr CommandInfo info{"POST", "/api/mma/workers/kill", "End a worker; its ticket is blocked"};
    using Reply = Nothing;
    std::string uid;
    SLOP_FIELDS(uid)
};

/// The trace's first entry has the prompt and the context as they stand.
struct StartWorker {
    static constexpr CommandInfo info{"POST", "/api/mma/workers/{uid}/start",
                                      "Let a worker in step mode start, with its prompt and context as edited",
                                      Authority::Approver};
    using Reply = Nothing;
    std::string uid;
    std::optional<std::string> prompt;
    std::optional<std::string> context;
    SLOP_FIELDS(uid, prompt, context)
};

/// What was done in a private copy and never merged.
struct KeptWork {
    std::string id;
    std::string label;
    /// The copy, as an absolute path.
    std::string folder;
    std::vector<std::string> paths;
    SLOP_FIELDS(id, label, folder, paths)
};

struct ListKeptWork {
    static constexpr CommandInfo info{"GET", "/api/mma/kept", "The unmerged work of workers that have ended"};
    struct Reply {
        std::vector<KeptWork> kept;
        SLOP_FIELDS(kept)
    };
};

struct ReviewKeptWork {
    static constexpr CommandInfo info{"POST", "/api/mma/kept/{id}/review",
                                      "Put kept work in the inbox, merged with the project as it is now"};
    using Reply = Nothing;
    std::string id;
    SLOP_FIELDS(id)
};

struct DiscardKeptWork {
    static constexpr CommandInfo info{"POST", "/api/mma/kept/{id}/discard", "Delete kept work", Authority::Approver};
    using Reply = Nothing;
    std::string id;
    SLOP_FIELDS(id)
};

struct WorkerUpdated {
    static constexpr EventInfo info{Category::Mma, "worker.updated"};
    /// Without its trace.
    WorkerInfo worker;
    SLOP_FIELDS(worker)
};

/// A new last entry of a trace, or the new value of the one with its id.
struct WorkerEntry {
    static constexpr EventInfo info{Category::Mma, "worker.entry"};
    std::string uid;
    Entry entry;
    SLOP_FIELDS(uid, entry)
};

struct WorkerDelta {
    static constexpr EventInfo info{Category::Mma, "worker.delta"};
    std::string uid;
    std::int64_t entry = 0;
    /// Continues the entry's text, or its reasoning.
    std::string text;
    bool reasoning = false;
    SLOP_FIELDS(uid, entry, text, reasoning)
};

struct KeptWorkChanged {
    static constexpr EventInfo info{Category::Mma, "kept.changed"};
};

} // namespace slop
