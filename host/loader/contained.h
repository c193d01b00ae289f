#pragma once

#include "loader/plugin.h"

#include <chrono>

namespace slop::loader {

struct Containment {
    std::chrono::milliseconds load_patience = std::chrono::seconds(3);
    std::chrono::milliseconds call_patience = std::chrono::seconds(30);
    std::chrono::milliseconds invoke_patience = std::chrono::minutes(10);
    /// An attempt to write or to use the network ends the runner, where it would otherwise only fail.
    bool fatal_violations = false;
    /// After this many crashes and hangs the plugin refuses every call, and `gave_up` is called on the failing thread.
    int max_failures = 3;
    std::function<void(const std::string& reason)> gave_up;
};

/// Loads a library in runner processes, one for each call under way. It blocks, so it belongs on the pool.
Result<std::shared_ptr<const Plugin>> loadContained(const fs::path& library, Containment containment = {});

} // namespace slop::loader
