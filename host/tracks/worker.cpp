#include "tracks/worker.h"

#include "context/tokens.h"

#include <QDateTime>

namespace slop::tracks {
namespace {

constexpr double verify_timeout_s = 600;
constexpr std::size_t most_skipped_named = 20;

struct WorkerContext {
    context::Rendered rendered;
    std::int64_t tokens = 0;
    std::int64_t whole_tokens = 0;
};

WorkerContext buildWorkerContext(const context::Pipeline& pipeline, const workspace::Workspace& workspace,
                                 const context::Request& request) {
    if (request.items.empty())
        return {};
    const context::Pack pack = *pipeline.build(workspace, request);
    WorkerContext built{context::render(pack)};
    if (request.import_skeletons)
        for (const context::PackedFile& file : pack.files) {
            const Result<std::string> whole = file.view == View::Full ? Error{} : workspace.read(file.path);
            built.tokens += file.tokens;
            built.whole_tokens += file.tokens;
            if (whole)
                built.whole_tokens += context::estimateTokens(*whole) - context::estimateTokens(file.text);
        }
    else
        built.tokens = built.whole_tokens = pack.tokens;
    return built;
}

Usage usageOfTrace(const std::vector<Entry>& trace) {
    Usage total{.cost_usd = 0.0};
    for (const Entry& entry : trace)
        if (const std::optional<Usage>& usage = entry.usage) {
            total.input_tokens += usage->input_tokens;
            total.cache_read_tokens += usage->cache_read_tokens;
            total.cache_write_tokens += usage->cache_write_tokens;
            total.output_tokens += usage->output_tokens;
            total.cost_usd =
                total.cost_usd && usage->cost_usd ? std::optional(*total.cost_usd + *usage->cost_usd) : std::nullopt;
        }
    return total;
}

} // namespace

Worker::Worker(const Parts& parts, std::string uid, Assignment assignment, int attempt)
    : parts_(parts), assignment_(std::move(assignment)) {
    Origin& origin = assignment_.spec.scope.origin;
    if (origin.scope.empty())
        origin.scope = "worker:" + uid;
    origin.turn = origin.turn.value_or(uid);
    info_ = {.uid = std::move(uid),
             .tier = origin.tier.value_or(3),
             .track = origin.track,
             .ticket = origin.ticket.value_or(""),
             .label = origin.label,
             .model = assignment_.spec.model,
             .attempt = attempt,
             .started_ms = QDateTime::currentMSecsSinceEpoch(),
             .usage = {.cost_usd = 0.0}};
}

void Worker::workIn(const workspace::PrivateCopy& copy) {
    assignment_.prompt += "\nThis is a copy of the project, with no git history and no network.\n";
    for (std::size_t index = 0; index < std::min(copy.skipped().size(), most_skipped_named); ++index)
        assignment_.prompt += "It lacks " + copy.skipped()[index].path + ": " + copy.skipped()[index].reason + "\n";
    assignment_.spec.scope.workspace = copy.workspace();
    assignment_.spec.scope.copy_of = parts_.project.root();
}

void Worker::converse(std::function<void(const agent::TurnEnd&)> then) {
    after_turn_ = std::move(then);
    compute([&pipeline = parts_.pipeline, workspace = assignment_.spec.scope.workspace,
             request = assignment_.context] { return buildWorkerContext(pipeline, *workspace, request); },
            [this](WorkerContext built) {
                info_.context_tokens = built.tokens;
                info_.whole_tokens = built.whole_tokens;
                context_ = std::move(built.rendered);
                opening_ = parts_.engine.userRecord(assignment_.prompt, {}, context_);
                trace(opening_->entry);
                assignment_.held ? setActivity(WorkerActivity::AwaitingStart) : startTurn();
            });
}

void Worker::start(const StartWorker& edits) {
    if (info_.activity != WorkerActivity::AwaitingStart)
        throw Failure(ErrorCode::Conflict, "The worker " + info_.uid + " is not waiting to start.");
    if (edits.prompt && edits.prompt->empty())
        throw Failure(ErrorCode::Invalid, "The prompt is empty.");
    if (edits.context && *edits.context != context_.markdown) {
        context_.markdown = *edits.context;
        info_.context_tokens = context::estimateTokens(context_.markdown);
    }
    agent::Record edited = *parts_.engine.userRecord(edits.prompt.value_or(assignment_.prompt), {}, context_);
    edited.entry.id = opening_->entry.id;
    opening_ = std::make_shared<const agent::Record>(std::move(edited));
    trace(opening_->entry);
    startTurn();
}

void Worker::startTurn() {
    busy_ = true;
    turn_ = parts_.engine.resume(assignment_.spec, {opening_});
    turn_->setPaused(paused_);
    connect(turn_.get(), &agent::Turn::entryUpdated, this, [this](const Entry& entry) {
        if (entry.state == EntryState::AwaitingApproval)
            last_asked_ = entry.id;
        if (entry.id == last_asked_)
            rejected_ = entry.state == EntryState::Rejected;
        trace(entry);
    });
    connect(turn_.get(), &agent::Turn::entryGrew, this, &Worker::traceGrowth);
    connect(turn_.get(), &agent::Turn::statusChanged, this, [this](AiStatus status) {
        setActivity(status == AiStatus::AwaitingApproval ? WorkerActivity::AwaitingApproval : WorkerActivity::Working);
    });
    connect(turn_.get(), &agent::Turn::ended, this, [this](const agent::TurnEnd& end) {
        // As a child it cannot outlive the engine, should the host close first.
        turn_->setParent(this);
        turn_.release()->deleteLater();
        if (endStep())
            after_turn_(end);
    });
    setActivity(WorkerActivity::Working);
}

void Worker::verify(const std::string& script, std::function<void(const gate::Outcome&)> then) {
    const agent::ToolScope& scope = assignment_.spec.scope;
    const bool windows = QSysInfo::kernelType() == "winnt";
    const Effect command{.kind = EffectKind::Command,
                         .interpreter = windows ? std::vector<std::string>{"powershell", "-NoProfile", "-File"}
                                                : std::vector<std::string>{"bash"},
                         .script = script,
                         .script_suffix = windows ? ".ps1" : ".sh",
                         .timeout_s = verify_timeout_s};
    propose({origin(), "verify", "Checks the ticket's work.", scope.workspace, command, scope.copy_of},
            {{"script", script}}, WorkerActivity::Verifying, std::move(then));
}

void Worker::merge(std::vector<FileChange> changes, const std::string& why,
                   std::function<void(const gate::Outcome&)> then) {
    Json paths = Json::array();
    for (const FileChange& change : changes)
        paths.push_back(change.path);
    propose({origin(), "merge", why, parts_.project.workspace(), std::move(changes)}, {{"paths", paths}},
            WorkerActivity::Merging, std::move(then));
}

void Worker::propose(gate::Proposal proposal, const Json& arguments, WorkerActivity activity,
                     std::function<void(const gate::Outcome&)> then) {
    const Entry call{.id = parts_.engine.newEntryId(),
                     .role = EntryRole::Tool,
                     .state = EntryState::Running,
                     .tool = proposal.tool,
                     .arguments = dumpJson(arguments)};
    const auto show = [this, call](EntryState state, WorkerActivity now, const std::string& text = {}) {
        Entry entry = call;
        entry.state = state;
        entry.text = text;
        trace(entry);
        setActivity(now);
    };
    const auto ended = [this, show, activity, then = std::move(then)](const gate::Outcome& outcome) {
        constexpr std::array states{EntryState::Done, EntryState::Failed, EntryState::Rejected,
                                    EntryState::Interrupted};
        at_gate_.reset();
        show(outcome.exit_code.value_or(0) != 0 ? EntryState::Failed
                                                : states.at(static_cast<std::size_t>(outcome.verdict)),
             activity, outcome.report);
        if (endStep())
            then(outcome);
    };
    show(EntryState::Running, activity);
    busy_ = true;
    at_gate_ =
        parts_.gate.submit(std::move(proposal), this,
                           {.waiting = [show] { show(EntryState::AwaitingApproval, WorkerActivity::AwaitingApproval); },
                            .started = [show, activity] { show(EntryState::Running, activity); },
                            .output = [this, id = call.id](const std::string& text) { traceGrowth(id, text, false); },
                            .ended = ended});
}

void Worker::setPaused(bool paused) {
    paused_ = paused;
    if (turn_)
        turn_->setPaused(paused);
}

void Worker::kill() {
    if (cancelled_->exchange(true))
        return;
    if (turn_)
        turn_->cancel();
    else if (at_gate_)
        parts_.gate.withdraw(*at_gate_);
    else if (!busy_)
        platform::post(this, [this] { endStep(); });
}

bool Worker::endStep() {
    busy_ = false;
    if (*cancelled_)
        finish(WorkerState::Killed);
    return info_.state == WorkerState::Running;
}

void Worker::finish(WorkerState state, std::optional<std::string> error) {
    if (info_.state != WorkerState::Running)
        return;
    info_.state = state;
    info_.error = std::move(error);
    info_.ended_ms = QDateTime::currentMSecsSinceEpoch();
    setActivity(WorkerActivity::Ended);
    emit ended();
}

void Worker::setActivity(WorkerActivity activity) {
    if (std::exchange(info_.activity, activity) != activity)
        parts_.bus.publish(WorkerUpdated{info_});
}

Entry* Worker::findEntry(std::int64_t id) {
    const auto found =
        std::find_if(trace_.rbegin(), trace_.rend(), [id](const Entry& entry) { return entry.id == id; });
    return found == trace_.rend() ? nullptr : &*found;
}

void Worker::trace(const Entry& entry) {
    Entry* known = findEntry(entry.id);
    (known ? *known : trace_.emplace_back()) = entry;
    parts_.bus.publish(WorkerEntry{info_.uid, entry});
    if (entry.usage) {
        info_.usage = usageOfTrace(trace_);
        parts_.bus.publish(WorkerUpdated{info_});
    }
}

void Worker::traceGrowth(std::int64_t id, const std::string& text, bool reasoning) {
    if (Entry* entry = findEntry(id))
        agent::grow(*entry, text, reasoning);
    parts_.bus.publish(WorkerDelta{info_.uid, id, text, reasoning});
}

} // namespace slop::tracks
