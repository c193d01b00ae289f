#include "platform/resources.h"

#include <windows.h>
// These need windows.h first.
#include <psapi.h>
#include <tlhelp32.h>

namespace slop::platform {
namespace {

double secondsOf(FILETIME time) {
    return (time.dwHighDateTime * 4294967296.0 + time.dwLowDateTime) / 1e7;
}

/// Zero if there is no such process.
std::int64_t threadsOf(std::int64_t pid) {
    const HANDLE processes = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W entry{.dwSize = sizeof entry};
    bool found = Process32FirstW(processes, &entry);
    while (found && entry.th32ProcessID != pid)
        found = Process32NextW(processes, &entry);
    CloseHandle(processes);
    return found ? entry.cntThreads : 0;
}

} // namespace

ResourceUse resourceUse() {
    PROCESS_MEMORY_COUNTERS memory{};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    FILETIME created{}, ended{}, kernel{}, user{};
    GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
    return {threadsOf(GetCurrentProcessId()), static_cast<std::int64_t>(memory.WorkingSetSize),
            secondsOf(kernel) + secondsOf(user)};
}

bool isRunning(std::int64_t pid) {
    return pid > 0 && threadsOf(pid) > 0;
}

} // namespace slop::platform
