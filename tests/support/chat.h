#pragma once

#include "protocol/approvals.h"
#include "protocol/discussions.h"
#include "runtime/workbench.h"
#include "support/model_server.h"
#include "support/scratch.h"
#include "support/test.h"

namespace slop::test {

/// A real host on a scratch project, talking to a scripted model.
class Chat {
public:
    /// `config` follows the provider's table in config.toml.
    explicit Chat(ModelScript script = inOrder(), const Tree& files = {}, Dialect dialect = Dialect::Chat,
                  const std::string& config = {});

    Bus& bus() { return workbench_->bus(); }
    runtime::Host& host() { return workbench_->host(); }
    /// Closes the host wherever it is, and opens it again.
    void restart();

    std::string send(const std::string& text = "go") { return call(bus(), SendMessage{text}).turn; }
    /// Waits for the turn's end. An approval gets `decision`; without one it is an error.
    TurnStatus finish(const std::string& turn, std::optional<Decision> decision = {});
    Approval nextApproval();
    void decide(const Approval& approval, Decision decision, std::optional<std::string> reason = {});
    std::vector<Entry> entries() { return call(bus(), GetDiscussion{}).entries; }
    /// One line for each entry: its role or tool, its state unless that is done, and for all but tools its text.
    std::string transcript();

    Scratch scratch;
    ModelServer model;

private:
    std::optional<runtime::Workbench> workbench_;
};

} // namespace slop::test
