#pragma once

#include "protocol/command.h"
#include "protocol/conversation.h"
#include "protocol/diff.h"

// The inbox. Whatever a model wrote here (why, script, url, arguments, paths, rows) is untrusted text.
namespace slop {

/// An outside request is performed by another program, so it is approved or rejected whole.
enum class RequestKind { Files, Command, Fetch, Invocation, Outside };
SLOP_ENUM(RequestKind, "files", "command", "fetch", "invocation", "outside")

/// How a script would run.
struct CommandTerms {
    std::vector<std::string> interpreter;
    std::string directory;
    double timeout_s = 0;
    bool network = false;
    /// "bubblewrap", "landlock" or "unconfined".
    std::string confinement;
    /// What a confined run may write besides its directory and a private temporary folder.
    std::vector<std::string> writable;
    /// The project's secret files, which a confined run cannot read.
    std::vector<std::string> hidden;
    /// Sentences: what the confinement on this system does not prevent.
    std::vector<std::string> caveats;
    /// Sentences: what undo will not restore.
    std::vector<std::string> not_undoable;
    /// Why the requester's last command seems to have failed for its confinement: offer the wider run.
    std::optional<std::string> hindered;
    bool can_rehearse = false;
    bool can_grant = false;
    SLOP_FIELDS(interpreter, directory, timeout_s, network, confinement, writable, hidden, caveats, not_undoable,
                hindered, can_rehearse, can_grant)
};

/// It never changes while it is pending.
struct Approval {
    std::string id;
    std::string digest;
    RequestKind kind = RequestKind::Files;
    Origin origin;
    std::string tool;
    std::string why;
    /// One line, such as "Edit 3 files" or "Run a command".
    std::string title;
    std::int64_t created_ms = 0;
    std::vector<FileDiff> changes;
    std::optional<std::string> script;
    std::optional<CommandTerms> command;
    std::optional<std::string> url;
    /// Set when `url` is where an approved request was sent on to.
    std::optional<std::string> redirected_from;
    /// JSON text.
    std::optional<std::string> arguments;
    SLOP_FIELDS(id, digest, kind, origin, tool, why, title, created_ms, changes, script, command, url, redirected_from,
                arguments)
};

struct ListApprovals {
    static constexpr CommandInfo info{"GET", "/api/approvals", "The pending requests, oldest first"};
    struct Reply {
        std::vector<Approval> approvals;
        SLOP_FIELDS(approvals)
    };
};

struct GetApproval {
    static constexpr CommandInfo info{"GET", "/api/approvals/{id}", "One pending request"};
    using Reply = Approval;
    std::string id;
    SLOP_FIELDS(id)
};

enum class Decision { Reject, Approve };
SLOP_ENUM(Decision, "reject", "approve")

/// Answers once files have landed, or a command or request has started. After an Invalid error, or a wrong digest,
/// the request is still pending.
struct Decide {
    static constexpr CommandInfo info{"POST", "/api/approvals/{id}", "Approve, amend or reject a request",
                                      Authority::Approver};
    using Reply = Nothing;
    std::string id;
    Decision decision = Decision::Reject;
    std::string digest;
    /// For the model, with either decision.
    std::optional<std::string> reason;
    /// Only these hunks, and `files`, land.
    std::optional<std::vector<int>> hunks;
    /// The exact bytes for some of the request's paths, whichever of their hunks are chosen.
    std::map<std::string, std::string> files;
    std::optional<std::string> script;
    /// Overrides what the command asked for.
    std::optional<bool> network;
    bool unconfined = false;
    /// Run this exact script on these terms unasked, for the rest of the origin's discussion or track.
    bool grant = false;
    SLOP_FIELDS(id, decision, digest, reason, hunks, files, script, network, unconfined, grant)
};

struct Rehearsal {
    /// -1 if it was stopped.
    int exit_code = 0;
    std::string output;
    std::vector<FileDiff> changes;
    /// "overlay" or "copy".
    std::string method;
    /// Sentences, such as that the deadline passed.
    std::vector<std::string> notes;
    SLOP_FIELDS(exit_code, output, changes, method, notes)
};

/// Deciding the request, or rehearsing it again, stops a rehearsal.
struct Rehearse {
    static constexpr CommandInfo info{"POST", "/api/approvals/{id}/rehearse",
                                      "Run a pending script on a throwaway view of the project, with no network",
                                      Authority::Approver};
    using Reply = Rehearsal;
    std::string id;
    /// An amended script.
    std::optional<std::string> script;
    SLOP_FIELDS(id, script)
};

struct StopRehearsal {
    static constexpr CommandInfo info{"POST", "/api/approvals/{id}/rehearse/stop",
                                      "End a rehearsal, which answers with what it did so far", Authority::Approver};
    using Reply = Nothing;
    std::string id;
    SLOP_FIELDS(id)
};

struct Grant {
    std::int64_t id = 0;
    /// The origin's scope and label.
    std::string scope;
    std::string label;
    std::string script;
    bool network = false;
    bool unconfined = false;
    std::int64_t created_ms = 0;
    std::int64_t uses = 0;
    SLOP_FIELDS(id, scope, label, script, network, unconfined, created_ms, uses)
};

struct ListGrants {
    static constexpr CommandInfo info{"GET", "/api/grants", "The scripts that run unasked"};
    struct Reply {
        std::vector<Grant> grants;
        SLOP_FIELDS(grants)
    };
};

struct RevokeGrant {
    static constexpr CommandInfo info{"POST", "/api/grants/{id}/revoke", "Ask again for this script",
                                      Authority::Approver};
    using Reply = Nothing;
    std::int64_t id = 0;
    SLOP_FIELDS(id)
};

/// Fetch the rest with GetApproval.
struct ApprovalRequested {
    static constexpr EventInfo info{Category::Gui, "approval.requested"};
    std::string id;
    Origin origin;
    std::string tool;
    std::string title;
    /// How many wait now.
    int pending = 0;
    SLOP_FIELDS(id, origin, tool, title, pending)
};

enum class Resolution { Approved, Rejected, Withdrawn };
SLOP_ENUM(Resolution, "approved", "rejected", "withdrawn")

/// The request has left the inbox.
struct ApprovalResolved {
    static constexpr EventInfo info{Category::Gui, "approval.resolved"};
    std::string id;
    Resolution resolution = Resolution::Withdrawn;
    int pending = 0;
    SLOP_FIELDS(id, resolution, pending)
};

/// A bounded sample of the output, as valid text.
struct RehearsalOutput {
    static constexpr EventInfo info{Category::Gui, "rehearsal.output"};
    std::string id;
    std::string text;
    SLOP_FIELDS(id, text)
};

struct GrantsChanged {
    static constexpr EventInfo info{Category::Gui, "grants.changed"};
};

} // namespace slop
