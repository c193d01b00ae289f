#include "platform/paths.h"

#include "platform/hash.h"

#include <QCoreApplication>
#include <QStandardPaths>

namespace slop::platform {
namespace {

fs::path ownFolderIn(QStandardPaths::StandardLocation location) {
    return toPath(QStandardPaths::writableLocation(location)) / "manual-slop";
}

fs::path besidePrograms(const char* relative) {
    return (toPath(QCoreApplication::applicationDirPath()) / relative).lexically_normal();
}

} // namespace

fs::path configDir() {
    return ownFolderIn(QStandardPaths::GenericConfigLocation);
}

fs::path dataDir() {
    return ownFolderIn(QStandardPaths::GenericDataLocation);
}

fs::path cacheDir() {
    return ownFolderIn(QStandardPaths::GenericCacheLocation);
}

fs::path runtimeDir() {
    // Without a session's runtime folder Qt would warn on every call, and choose one in the shared /tmp.
    return qEnvironmentVariableIsEmpty("XDG_RUNTIME_DIR") ? cacheDir() / "run"
                                                          : ownFolderIn(QStandardPaths::RuntimeLocation);
}

fs::path libraryDir() {
    return besidePrograms(SLOP_LIBRARY_DIR);
}

fs::path shareDir() {
    return besidePrograms(SLOP_SHARE_DIR);
}

std::string projectKey(const fs::path& project) {
    return sha256(project.generic_string()).substr(0, 16);
}

QString toQString(const fs::path& path) {
    return QString::fromStdString(path.generic_string());
}

fs::path toPath(const QString& text) {
    return text.toStdString();
}

const char* version() {
    return SLOP_VERSION;
}

} // namespace slop::platform
