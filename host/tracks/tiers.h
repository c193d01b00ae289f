#pragma once

#include "tracks/parts.h"

namespace slop::tracks {

/// All that a worker is given.
struct Assignment {
    agent::TurnSpec spec;
    std::string prompt;
    context::Request context;
    /// It waits for StartWorker.
    bool held = false;
};

/// The model, system prompt, tools and context parameters of the origin's tier, at work on the project itself.
Assignment assignmentFor(const Parts& parts, const Origin& origin, bool is_retry = false,
                         const std::string& last_resort_model = {});

} // namespace slop::tracks
