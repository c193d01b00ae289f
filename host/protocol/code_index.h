#pragma once

#include "protocol/command.h"

namespace slop {

/// How far the background index has come, in source files. Also the state's `index`.
struct IndexProgress {
    static constexpr EventInfo info{Category::System, "index_progress"};
    bool running = false;
    std::int64_t done = 0;
    /// Zero until the files are listed.
    std::int64_t total = 0;
    SLOP_FIELDS(running, done, total)
};

struct RefreshIndex {
    static constexpr CommandInfo info{"POST", "/api/syntax/index", "Index every source file now, not as it is needed"};
    using Reply = IndexProgress;
};

} // namespace slop
