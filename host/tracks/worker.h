#pragma once

#include "protocol/workers.h"
#include "tracks/tiers.h"
#include "workspace/private_copy.h"

namespace slop::tracks {

/// One worker's steps, one at a time, and their trace. A step's continuation is not called once the worker is killed.
class Worker : public QObject {
    Q_OBJECT
public:
    Worker(const Parts& parts, std::string uid, Assignment assignment, int attempt);
    ~Worker() override { *cancelled_ = true; }

    /// Without the trace.
    const WorkerInfo& info() const { return info_; }
    const std::vector<Entry>& entries() const { return trace_; }
    const Origin& origin() const { return assignment_.spec.scope.origin; }
    const platform::CancelFlag& cancelFlag() const { return cancelled_; }
    /// Whether the user rejected the last thing that the model asked for.
    bool wasRejected() const { return rejected_; }

    /// Moves the steps that follow into a private copy.
    void workIn(const workspace::PrivateCopy& copy);

    /// Builds the context and runs the assignment's turn.
    void converse(std::function<void(const agent::TurnEnd&)> then);
    /// Runs a script through the gate, where the worker works.
    void verify(const std::string& script, std::function<void(const gate::Outcome&)> then);
    /// Takes changes to the project itself through the gate.
    void merge(std::vector<FileChange> changes, const std::string& why, std::function<void(const gate::Outcome&)> then);
    /// Runs `task` on the pool. If it throws, the worker fails.
    template <class Task, class Then>
    void compute(Task task, Then then) {
        busy_ = true;
        platform::runOnPool(this, std::move(task), [this, then = std::move(then)](auto result) {
            if (!endStep())
                return;
            result ? then(*std::move(result)) : finish(WorkerState::Failed, result.error().message);
        });
    }

    void start(const StartWorker& edits);
    void setPaused(bool paused);
    /// ended() follows once the step under way has stopped.
    void kill();
    void finish(WorkerState state, std::optional<std::string> error = {});

signals:
    void ended();

private:
    void startTurn();
    void propose(gate::Proposal proposal, const Json& arguments, WorkerActivity activity,
                 std::function<void(const gate::Outcome&)> then);
    /// Answers whether the worker goes on.
    bool endStep();
    void setActivity(WorkerActivity activity);
    void trace(const Entry& entry);
    void traceGrowth(std::int64_t id, const std::string& text, bool reasoning);
    Entry* findEntry(std::int64_t id);

    Parts parts_;
    Assignment assignment_;
    WorkerInfo info_;
    std::vector<Entry> trace_;
    context::Rendered context_;
    agent::RecordPtr opening_;
    std::function<void(const agent::TurnEnd&)> after_turn_;
    std::unique_ptr<agent::Turn> turn_;
    std::optional<std::string> at_gate_;
    platform::CancelFlag cancelled_ = std::make_shared<std::atomic<bool>>(false);
    std::int64_t last_asked_ = 0;
    bool rejected_ = false;
    bool busy_ = false;
    bool paused_ = false;
};

} // namespace slop::tracks
