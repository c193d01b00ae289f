#pragma once

#include <cstdint>

namespace slop::platform {

/// Of this process.
struct ResourceUse {
    std::int64_t threads = 0;
    std::int64_t rss_bytes = 0;
    double cpu_s = 0;
};

ResourceUse resourceUse();

/// Whether a process of this user has the id.
bool isRunning(std::int64_t pid);

} // namespace slop::platform
