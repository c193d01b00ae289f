#include "api/connection_file.h"

#include "platform/confinement.h"
#include "platform/resources.h"
#include "protocol/json.h"

#include <QFile>
#include <QTemporaryFile>

namespace slop::api {

fs::path defaultConnectionFile(const fs::path& project) {
    return platform::runtimeDir() / (platform::projectKey(project) + ".json");
}

Result<Connection> readConnection(const fs::path& file) {
    constexpr qint64 max_bytes = 4096;
    const auto unavailable = [&](const std::string& why) {
        return Error{ErrorCode::Unavailable, "Manual Slop is not running: " + file.string() + why};
    };
    QFile input(platform::toQString(file));
    if (!input.open(QIODevice::ReadOnly))
        return unavailable(" cannot be read (" + input.errorString().toStdString() + ").");
    Result<Connection> connection = fromJsonText<Connection>(input.read(max_bytes).toStdString());
    if (!connection)
        return unavailable(" is not a connection file. " + connection.error().message);
    // Another program may have the port by now, and must neither get the token nor be believed.
    if (!platform::isRunning(connection->pid))
        return unavailable(" was left by an app that has ended.");
    return connection;
}

ConnectionFile::ConnectionFile(fs::path path, Connection connection)
    : path_(fs::absolute(path)), connection_(std::move(connection)) {
    const auto check = [&](bool worked, const std::string& why) {
        if (!worked)
            throw Failure(ErrorCode::Failed, "Cannot write the connection file " + path_.string() + ": " + why + ".");
    };
    std::error_code error;
    if (fs::create_directories(path_.parent_path(), error))
        fs::permissions(path_.parent_path(), fs::perms::owner_all, error);
    platform::hideFromConfined(path_);
    QTemporaryFile draft(platform::toQString(path_) + ".XXXXXX");
    const bool written =
        draft.open() && draft.write((dumpJson(toJson(connection_)) + '\n').c_str()) > 0 && draft.flush();
    check(written, draft.errorString().toStdString());
    const fs::path draft_path = platform::toPath(draft.fileName());
    draft.close();
    fs::rename(draft_path, path_, error);
    check(!error, error.message());
}

ConnectionFile::~ConnectionFile() {
    // A later app may have taken the name.
    if (const Result<Connection> current = readConnection(path_); current && current->token == connection_.token)
        QFile::remove(platform::toQString(path_));
}

} // namespace slop::api
