#pragma once

#include "protocol/command.h"
#include "protocol/conversation.h"
#include "protocol/diff.h"

// The timeline of what landed. Undo and redo are all or nothing: a Conflict error names the files, and nothing changed.
namespace slop {

/// An expired change has lost its pre-images to the storage limit.
enum class ChangeState { Applied, Undone, Expired };
SLOP_ENUM(ChangeState, "applied", "undone", "expired")

/// Who approved what, and when.
struct Consent {
    /// The request's id and digest.
    std::string request;
    std::string digest;
    /// "human", "approver", "grant" or "private copy".
    std::string by;
    std::int64_t time_ms = 0;
    /// Hunks were left out, or the text or script was edited.
    bool amended = false;
    std::optional<std::string> reason;
    SLOP_FIELDS(request, digest, by, time_ms, amended, reason)
};

struct Change {
    std::int64_t id = 0;
    std::vector<std::string> paths;
    ChangeState state = ChangeState::Applied;
    Origin origin;
    std::string tool;
    std::string why;
    Consent consent;
    /// Of a command: the script as it ran.
    std::optional<std::string> script;
    std::optional<int> exit_code;
    /// Manual Slop ended while the command ran; the paths are those that differed at the next start.
    bool outcome_unknown = false;
    /// Files that the command changed and undo cannot restore.
    std::vector<std::string> not_covered;
    /// The git commit that holds it.
    std::optional<std::string> commit;
    SLOP_FIELDS(id, paths, state, origin, tool, why, consent, script, exit_code, outcome_unknown, not_covered, commit)
};

struct ListChanges {
    static constexpr CommandInfo info{"GET", "/api/changes", "The change sets that landed, oldest first"};
    struct Reply {
        std::vector<Change> changes;
        SLOP_FIELDS(changes)
    };
    /// Only the newest so many.
    std::optional<int> limit;
    SLOP_FIELDS(limit)
};

struct ChangeDetail {
    Change change;
    /// Empty once expired.
    std::vector<FileDiff> files;
    SLOP_FIELDS(change, files)
};

struct GetChange {
    static constexpr CommandInfo info{"GET", "/api/changes/{id}", "A change set with its diff"};
    using Reply = ChangeDetail;
    std::int64_t id = 0;
    SLOP_FIELDS(id)
};

/// The change alone, every change of its turn, or it and (for undo) all later or (for redo) all earlier undone ones.
enum class Reach { Change, Turn, Point };
SLOP_ENUM(Reach, "change", "turn", "point")

struct Reverted {
    std::vector<std::int64_t> changes;
    std::vector<std::string> paths;
    /// The paths whose later edits were merged around.
    std::vector<std::string> merged;
    SLOP_FIELDS(changes, paths, merged)
};

struct UndoChange {
    static constexpr CommandInfo info{"POST", "/api/changes/{id}/undo", "Take a change back, keeping later edits",
                                      Authority::Approver};
    using Reply = Reverted;
    std::int64_t id = 0;
    std::optional<Reach> reach;
    SLOP_FIELDS(id, reach)
};

struct RedoChange {
    static constexpr CommandInfo info{"POST", "/api/changes/{id}/redo", "Apply an undone change again",
                                      Authority::Approver};
    using Reply = Reverted;
    std::int64_t id = 0;
    std::optional<Reach> reach;
    SLOP_FIELDS(id, reach)
};

struct CommitChanges {
    static constexpr CommandInfo info{"POST", "/api/commit", "Commit applied changes, and nothing else, to git",
                                      Authority::Approver};
    struct Reply {
        std::string commit;
        SLOP_FIELDS(commit)
    };
    std::vector<std::int64_t> changes;
    std::string message;
    SLOP_FIELDS(changes, message)
};

/// The limit is `limits.max_storage_mb` in the user's settings. Past it the oldest changes expire.
struct StorageUse {
    std::int64_t used_bytes = 0;
    std::int64_t limit_bytes = 0;
    std::int64_t changes = 0;
    std::int64_t expired = 0;
    std::string folder;
    SLOP_FIELDS(used_bytes, limit_bytes, changes, expired, folder)
};

struct GetStorage {
    static constexpr CommandInfo info{"GET", "/api/storage", "The space that undo takes"};
    using Reply = StorageUse;
};

struct AuditRecord {
    std::int64_t time_ms = 0;
    /// requested, approved, rejected, withdrawn, ended, outcome unknown, rehearsed, granted, revoked, undone, redone,
    /// committed or expired.
    std::string event;
    std::optional<std::string> request;
    Json detail;
    SLOP_FIELDS(time_ms, event, request, detail)
};

struct ExportAudit {
    static constexpr CommandInfo info{"GET", "/api/audit", "Every request, decision, grant and undo, oldest first"};
    struct Reply {
        std::vector<AuditRecord> records;
        SLOP_FIELDS(records)
    };
};

/// These changes are new, or in another state.
struct ChangesUpdated {
    static constexpr EventInfo info{Category::Gui, "changes.updated"};
    std::vector<std::int64_t> changes;
    /// The project's files that were written or removed.
    std::vector<std::string> paths;
    SLOP_FIELDS(changes, paths)
};

} // namespace slop
