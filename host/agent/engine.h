#pragma once

#include "agent/turn.h"
#include "context/pipeline.h"

namespace slop::agent {

/// The one turn loop, for discussions, tiers and workers.
class Engine {
public:
    /// A turn with no history and no record in the store. It starts when the event loop next runs.
    std::unique_ptr<Turn> start(TurnSpec spec, std::string prompt, context::Rendered context);
};

} // namespace slop::agent
