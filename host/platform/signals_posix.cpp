#include "platform/signals.h"

#include <QCoreApplication>
#include <QPointer>
#include <QSocketNotifier>
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>
#include <vector>

namespace slop::platform {
namespace {

int signal_pipe[2] = {-1, -1};
pid_t signal_listener = 0;
std::atomic<bool> signalled{false};
std::vector<std::pair<QPointer<QObject>, std::function<void()>>> signal_owners;

void dieOf(int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void noteSignal(int number) {
    const auto byte = static_cast<char>(number);
    // A child has this handler, and our pipe, until it has become another program.
    if (::getpid() != signal_listener || signalled.exchange(true) || ::write(signal_pipe[1], &byte, 1) != 1)
        dieOf(number);
}

void deliverSignal() {
    char number = 0;
    if (::read(signal_pipe[0], &number, 1) != 1)
        return;
    std::erase_if(signal_owners, [](const auto& owner) { return !owner.first; });
    if (signal_owners.empty())
        return dieOf(number);
    const std::function<void()> action = signal_owners.back().second;
    action();
}

} // namespace

void onTerminationSignal(QObject* owner, std::function<void()> action) {
    signal_owners.emplace_back(owner, std::move(action));
    if (signal_pipe[0] >= 0 || ::pipe(signal_pipe) != 0)
        return;
    signal_listener = ::getpid();
    for (const int end : signal_pipe)
        ::fcntl(end, F_SETFD, FD_CLOEXEC);
    auto* notifier = new QSocketNotifier(signal_pipe[0], QSocketNotifier::Read, QCoreApplication::instance());
    QObject::connect(notifier, &QSocketNotifier::activated, notifier, deliverSignal);
    struct sigaction handler = {};
    handler.sa_handler = noteSignal;
    handler.sa_flags = SA_RESTART;
    for (const int number : {SIGTERM, SIGINT, SIGHUP}) {
        struct sigaction previous = {};
        ::sigaction(number, nullptr, &previous);
        // nohup asks for exactly this.
        if (number != SIGHUP || previous.sa_handler != SIG_IGN)
            ::sigaction(number, &handler, nullptr);
    }
}

} // namespace slop::platform
