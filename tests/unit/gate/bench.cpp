#include "bench.h"

#include "workspace/project.h"

#include <QProcess>
#include <fstream>

namespace slop::test {

Bench::Bench(const Tree& files, const std::string& configuration) {
    write(files);
    configure(configuration);
    restart();
}

void Bench::restart() {
    host_.reset();
    host_ = std::make_unique<runtime::Host>(bus, project());
    gate();
}

gate::Proposal Bench::proposal(Action action) {
    return {origin, "a_tool", "To test.", host_->get<workspace::Project>().workspace(), std::move(action)};
}

std::shared_ptr<Ask> Bench::submit(gate::Proposal proposal, QObject* receiver) {
    const auto ask = std::make_shared<Ask>();
    ask->id = gate().submit(std::move(proposal), receiver ? receiver : &bus,
                            {.waiting = [ask] { ask->waited = true; },
                             .output = [ask](const std::string& text) { ask->output += text; },
                             .ended = [ask](gate::Outcome outcome) { ask->outcome = std::move(outcome); }});
    waitUntil([&] { return ask->waited || ask->outcome; }, 180);
    return ask;
}

std::shared_ptr<Ask> Bench::inCopy(Action action) {
    if (!copy_)
        copy_ = workspace::PrivateCopy::create(workspace::Workspace(project()), "A worker");
    gate::Proposal there = proposal(std::move(action));
    there.workspace = copy_->workspace();
    there.copy_of = project();
    return submit(std::move(there));
}

Result<> Bench::approve(Decide amendments) {
    const Approval approval = pending().at(0);
    amendments.id = approval.id;
    amendments.digest = approval.digest;
    amendments.decision = Decision::Approve;
    return tryCall(bus, amendments);
}

gate::Outcome Bench::outcome(const std::shared_ptr<Ask>& ask) {
    waitUntil([&] { return ask->outcome.has_value(); }, 180);
    return *ask->outcome;
}

gate::Outcome Bench::run(Action action, Decide amendments) {
    const auto asked = ask(std::move(action));
    if (!asked->outcome)
        if (const Result<> decided = approve(std::move(amendments)); !asked->outcome)
            decided.check();
    return outcome(asked);
}

std::vector<FileChange> Bench::edits(const std::map<std::string, std::optional<std::string>>& files) const {
    std::vector<FileChange> changes;
    for (const auto& [path, after] : files)
        changes.push_back({path, fs::exists(project() / path) ? std::optional(read(path)) : std::nullopt, after});
    return changes;
}

std::string Bench::events() {
    std::string names;
    for (const AuditRecord& record : call(bus, ExportAudit{}).records)
        names += (names.empty() ? "" : ",") + record.event;
    return names;
}

std::string Bench::git(const QStringList& arguments) const {
    QProcess process;
    process.setWorkingDirectory(platform::toQString(project()));
    process.start("git", arguments);
    if (!process.waitForFinished() || process.exitCode() != 0)
        throw std::runtime_error("git failed: " + process.readAllStandardError().toStdString());
    return process.readAllStandardOutput().toStdString();
}

Effect shell(const std::string& script, std::optional<double> timeout_s) {
    return {.kind = EffectKind::Command, .interpreter = {"bash"}, .script = script, .timeout_s = timeout_s};
}

std::string numberedLines(int count, const std::map<int, std::string>& replaced) {
    std::string text;
    for (int line = 0; line < count; ++line)
        text += (replaced.contains(line) ? replaced.at(line) : "line " + std::to_string(line)) + "\n";
    return text;
}

bool isRunning(const std::string& marker) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc", ignored))
        if (std::string words; std::getline(std::ifstream(entry.path() / "cmdline"), words) && contains(words, marker))
            return true;
    return false;
}

} // namespace slop::test
