#pragma once

#include "platform/paths.h"
#include "protocol/fields.h"
#include "protocol/result.h"

namespace slop::api {

/// How to reach a running app.
struct Connection {
    std::string url;
    std::string token;
    std::int64_t pid = 0;
    SLOP_FIELDS(url, token, pid)
};

fs::path defaultConnectionFile(const fs::path& project);

/// Unavailable if the file is missing, or was left by an app that has ended.
Result<Connection> readConnection(const fs::path& file);

/// A file that only its owner can read, written atomically and removed with this object.
class ConnectionFile {
public:
    /// Throws a Failure.
    ConnectionFile(fs::path path, Connection connection);
    ~ConnectionFile();
    Q_DISABLE_COPY_MOVE(ConnectionFile)

    const fs::path& path() const { return path_; }

private:
    fs::path path_;
    Connection connection_;
};

} // namespace slop::api
