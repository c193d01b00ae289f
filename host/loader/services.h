#pragma once

#include "protocol/json.h"
#include "workspace/draft.h"

namespace slop::syntax {
class Index;
}

namespace slop::loader {

/// What one tool call can reach.
struct CallScope {
    workspace::Draft& files;
    syntax::Index& index;
    const std::atomic<bool>& cancelled;
    /// How many bytes of result the model has room for.
    std::size_t result_budget = 100'000;
};

/// Define one at namespace scope to offer tools a read-only service. It runs on the pool, and throws a Failure.
struct Service {
    using Function = std::string (*)(const Json& arguments, CallScope& scope);
    Service(std::string_view name, Function function);
};

Result<std::string> callService(std::string_view name, std::string_view arguments, CallScope& scope);

} // namespace slop::loader
