#pragma once

#include "gate/gate.h"
#include "platform/confinement.h"
#include "protocol/changes.h"
#include "runtime/host.h"
#include "support/scratch.h"
#include "support/test.h"
#include "workspace/private_copy.h"

namespace slop::test {

/// A proposal as its requester sees it.
struct Ask {
    std::string id;
    bool waited = false;
    std::string output;
    std::optional<gate::Outcome> outcome;
};

/// A gate on a scratch project.
class Bench : public Scratch {
public:
    using Action = decltype(gate::Proposal::action);

    explicit Bench(const Tree& files = {}, const std::string& configuration = {});
    /// As after a crash: nothing is told and nothing tidied.
    void restart();
    void shut() { host_.reset(); }

    gate::Gate& gate() { return host_->get<gate::Gate>(); }
    gate::Proposal proposal(Action action);
    /// Returns once it waits in the inbox, or has ended.
    std::shared_ptr<Ask> submit(gate::Proposal proposal, QObject* receiver = nullptr);
    std::shared_ptr<Ask> ask(Action action) { return submit(proposal(std::move(action))); }

    /// In a private copy, made at the first call.
    std::shared_ptr<Ask> inCopy(Action action);

    std::vector<Approval> pending() { return call(bus, ListApprovals{}).approvals; }
    /// Approves the oldest request with these amendments.
    Result<> approve(Decide amendments = {});
    gate::Outcome outcome(const std::shared_ptr<Ask>& ask);
    /// Asks, approves and waits.
    gate::Outcome run(Action action, Decide amendments = {});

    /// From the files as they are now; nothing stands for a deletion.
    std::vector<FileChange> edits(const std::map<std::string, std::optional<std::string>>& files) const;
    std::vector<Change> changes() { return call(bus, ListChanges{}).changes; }
    Result<Reverted> undoLast(std::optional<Reach> reach = {}) {
        return tryCall(bus, UndoChange{changes().back().id, reach});
    }
    /// The audit log's events, with commas between.
    std::string events();
    std::string git(const QStringList& arguments) const;

    Bus bus;
    Origin origin{OriginKind::Discussion, "A discussion", "discussion:1", "turn-1"};

private:
    std::shared_ptr<const workspace::PrivateCopy> copy_;
    std::unique_ptr<runtime::Host> host_;
};

Effect shell(const std::string& script, std::optional<double> timeout_s = {});
/// "line 0\n" and so on, with some replaced.
std::string numberedLines(int count, const std::map<int, std::string>& replaced = {});
bool isRunning(const std::string& marker_in_command_line);

} // namespace slop::test

#define NEEDS_BUBBLEWRAP()                                                                                             \
    if (slop::platform::confinementSupport().confiner != slop::platform::Confiner::Bubblewrap)                         \
    QSKIP("bubblewrap does not work here.")

#define NEEDS_CONFINEMENT()                                                                                            \
    if (slop::platform::confinementSupport().confiner == slop::platform::Confiner::None)                               \
    QSKIP("This system offers no confinement.")
