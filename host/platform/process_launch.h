// What Process and the code for each system share.
#pragma once

#include "platform/process.h"

#include <QProcessEnvironment>
#include <QTemporaryDir>

namespace slop::platform {

struct Launch {
    std::vector<std::string> command;
    QProcessEnvironment environment;
    /// Holds the script, and is a confined process's temporary folder.
    std::shared_ptr<QTemporaryDir> temporary;
};

/// On the pool. Throws a Failure.
Launch prepareLaunch(const ProcessSpec& spec);

bool looksSecret(const QString& name, const QString& value);

/// Turns the command into one that runs it confined, and answers the supervisor's options for that.
std::vector<std::string> confineLaunch(Launch& launch, const Confinement& confinement, const fs::path& directory);

/// Turns the command into one that ends its whole tree, and that removes the temporary folder.
void superviseLaunch(Launch& launch, const std::vector<std::string>& options);
/// Before the child starts.
void tether(QProcess& child, const Launch& launch);
void endTree(QProcess& child);

} // namespace slop::platform
