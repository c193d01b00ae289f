#include "support/test.h"

#include <QTimer>

namespace slop::test {

std::vector<std::unique_ptr<QObject> (*)()>& classes() {
    static std::vector<std::unique_ptr<QObject> (*)()> all;
    return all;
}

void waitUntil(const std::function<bool()>& condition, int seconds) {
    const QDeadlineTimer deadline(seconds * 1000);
    // A condition outside this process, such as a file, wakes no event loop.
    QTimer recheck;
    recheck.start(10);
    while (!condition()) {
        if (deadline.hasExpired())
            throw std::runtime_error("Timed out waiting for a condition.");
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

} // namespace slop::test
