#include "platform/resources.h"

#include <csignal>
#include <limits>

namespace slop::platform {

bool isRunning(std::int64_t pid) {
    return pid > 0 && pid <= std::numeric_limits<pid_t>::max() && ::kill(static_cast<pid_t>(pid), 0) == 0;
}

} // namespace slop::platform
