#pragma once

#include "store/configuration.h"
#include "workspace/workspace.h"

namespace slop::workspace {

/// The open project's Workspace under the settings of the moment.
class Project {
public:
    Project(fs::path root, const store::Configuration& configuration)
        : root_(std::move(root)), configuration_(configuration) {}

    const fs::path& root() const { return root_; }
    /// Call it on the event loop, and hand the value to the pool.
    std::shared_ptr<const Workspace> workspace() const {
        return std::make_shared<const Workspace>(root_, Policy{configuration_.current()->user.allow_secrets});
    }

private:
    fs::path root_;
    const store::Configuration& configuration_;
};

} // namespace slop::workspace
