#include "platform/resources.h"

#include <ctime>
#include <libproc.h>
#include <unistd.h>

namespace slop::platform {

ResourceUse resourceUse() {
    proc_taskinfo task{};
    proc_pidinfo(getpid(), PROC_PIDTASKINFO, 0, &task, sizeof task);
    return {task.pti_threadnum, static_cast<std::int64_t>(task.pti_resident_size),
            static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
}

} // namespace slop::platform
