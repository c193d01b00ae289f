#include "platform/signals.h"

#include <QCoreApplication>

namespace slop::platform {

void quitOnTerminationSignal() {
    onTerminationSignal(QCoreApplication::instance(), [] { QCoreApplication::exit(0); });
}

} // namespace slop::platform
