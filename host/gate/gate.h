#pragma once

#include "gate/proposal.h"

#include <QObject>

namespace slop::gate {

/// The one way from a model's wish to a change, a command or a request.
class Gate : public QObject {
public:
    /// Answers the request's id. Progress is dropped, and the request withdrawn, if the receiver is destroyed.
    std::string submit(Proposal proposal, QObject* receiver, Progress progress);
    /// Takes a request out of the inbox, or stops its command. `ended` follows once that has taken effect.
    void withdraw(const std::string& id);
};

} // namespace slop::gate
