#pragma once

#include "protocol/approvals.h"
#include "protocol/bus.h"

namespace slop::cli {

/// While it lives, shows each request of the inbox on the terminal and asks. With no terminal, it rejects them.
class TerminalApprover : public QObject {
public:
    explicit TerminalApprover(Bus& bus);

private:
    void takeNext();
    void ask(const Approval& approval);
    void decide(const Approval& approval, Decision decision, std::optional<std::string> reason);

    Client client_;
    bool busy_ = false;
};

} // namespace slop::cli
