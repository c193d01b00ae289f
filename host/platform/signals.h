#pragma once

#include <QObject>
#include <functional>

namespace slop::platform {

/// While `owner` lives, SIGTERM, SIGINT and SIGHUP call `action` on the event loop. A second signal ends the process at
/// once. The newest owner is the one that is called.
void onTerminationSignal(QObject* owner, std::function<void()> action);

/// Makes those signals end every running event loop. Call it once the application object exists.
void quitOnTerminationSignal();

} // namespace slop::platform
