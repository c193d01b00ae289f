#pragma once

#include "gate/preview.h"
#include "protocol/changes.h"

namespace slop::gate {

/// What is to happen, after the approver's amendments.
struct Permit {
    std::shared_ptr<const Preview> shown;
    Consent consent;
    std::vector<FileChange> files;
    std::string script;
    /// Absent for an unconfined run.
    std::optional<platform::Confinement> confinement;
};

/// Proof of approval. Whatever writes a project, runs a script or sends a request takes one, and only the gate can
/// make one.
class Warrant {
public:
    Warrant(Warrant&&) = default;
    Warrant& operator=(Warrant&&) = default;

    const Permit& operator*() const { return *permit_; }
    const Permit* operator->() const { return permit_.get(); }

private:
    friend class Gate;
    explicit Warrant(Permit permit) : permit_(std::make_unique<const Permit>(std::move(permit))) {}

    std::unique_ptr<const Permit> permit_;
};

} // namespace slop::gate
