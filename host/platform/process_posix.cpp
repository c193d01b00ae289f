#include "platform/process_launch.h"

#include <QProcess>
#include <unistd.h>

namespace slop::platform {

void superviseLaunch(Launch& launch, const std::vector<std::string>& options) {
    std::vector<std::string> prefix{(libraryDir() / "supervise").string(), std::to_string(::getpid())};
    if (launch.temporary)
        prefix.insert(prefix.end(), {"--remove", launch.temporary->path().toStdString()});
    prefix.insert(prefix.end(), options.begin(), options.end());
    prefix.emplace_back("--");
    launch.command.insert(launch.command.begin(), prefix.begin(), prefix.end());
}

void tether(QProcess& child, const Launch& launch) {
    if (launch.temporary)
        QObject::connect(&child, &QProcess::started, [folder = launch.temporary] { folder->setAutoRemove(false); });
}

void endTree(QProcess& child) {
    child.terminate();
}

} // namespace slop::platform
