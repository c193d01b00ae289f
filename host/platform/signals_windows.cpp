#include "platform/pool.h"
#include "platform/signals.h"

#include <mutex>
#include <vector>
#include <windows.h>

namespace slop::platform {
namespace {

std::vector<std::pair<QPointer<QObject>, std::function<void()>>> signal_owners;

BOOL WINAPI noteConsoleEvent(DWORD) {
    static std::atomic<bool> signalled{false};
    if (signalled.exchange(true))
        return FALSE;
    post(QCoreApplication::instance(), [] {
        std::erase_if(signal_owners, [](const auto& owner) { return !owner.first; });
        signal_owners.empty() ? QCoreApplication::exit(1) : std::function(signal_owners.back().second)();
    });
    return TRUE;
}

} // namespace

void onTerminationSignal(QObject* owner, std::function<void()> action) {
    signal_owners.emplace_back(owner, std::move(action));
    static std::once_flag installed;
    std::call_once(installed, [] { SetConsoleCtrlHandler(noteConsoleEvent, TRUE); });
}

} // namespace slop::platform
