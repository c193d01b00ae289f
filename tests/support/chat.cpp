#include "support/chat.h"

namespace slop::test {

Chat::Chat(ModelScript script, const Tree& files, Dialect dialect, const std::string& config)
    : model(std::move(script), dialect) {
    scratch.write(files);
    scratch.configure(model.config() + config);
    restart();
}

void Chat::restart() {
    workbench_.emplace().open(scratch.project().string()).check();
}

TurnStatus Chat::finish(const std::string& turn, std::optional<Decision> decision) {
    TurnStatus status;
    waitUntil([&] {
        for (const Approval& approval : call(bus(), ListApprovals{}).approvals) {
            if (!decision)
                throw std::runtime_error("Unexpected approval: " + approval.title);
            decide(approval, *decision);
        }
        status = call(bus(), GetTurn{turn});
        return status.state != TurnState::Running;
    });
    if (!model.refusals.empty())
        throw std::runtime_error("The model's service would refuse a request: " + model.refusals.front());
    return status;
}

Approval Chat::nextApproval() {
    std::vector<Approval> pending;
    waitUntil([&] { return !(pending = call(bus(), ListApprovals{}).approvals).empty(); });
    return pending.front();
}

void Chat::decide(const Approval& approval, Decision decision, std::optional<std::string> reason) {
    call(bus(), Decide{approval.id, decision, approval.digest, std::move(reason)});
}

std::string Chat::transcript() {
    std::string lines;
    for (const Entry& entry : entries()) {
        lines += entry.tool.value_or(std::string(nameOf(entry.role)));
        if (entry.state != EntryState::Done)
            lines += " " + std::string(nameOf(entry.state));
        lines += (entry.tool || entry.text.empty() ? "" : ": " + entry.text) + "\n";
    }
    return lines;
}

} // namespace slop::test
