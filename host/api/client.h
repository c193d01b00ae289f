#pragma once

#include "api/connection_file.h"
#include "protocol/command.h"
#include "protocol/json.h"

#include <chrono>

class QObject;
class QTcpSocket;

namespace slop::api {

/// A running app, as a subcommand sees it. Calls block, so an event loop that owns state hands them to the pool.
class RemoteApp {
public:
    explicit RemoteApp(Connection connection) : connection_(std::move(connection)) {}

    /// The app of `connection_file`, or else the one that holds `folder` or a folder above it.
    /// Unavailable if there is none.
    static Result<RemoteApp> find(const fs::path& folder, const std::optional<fs::path>& connection_file = {});

    /// A command that needs the approver token is sent with the one that this program was launched with.
    template <class Command>
    Result<typename Command::Reply> call(const Command& command,
                                         std::chrono::milliseconds timeout = std::chrono::seconds(60)) const {
        return attempt(
            [&] { return decodeJson<typename Command::Reply>(*send(Command::info, toJson(command), timeout)); });
    }

    Result<Json> send(const CommandInfo& info, Json fields, std::chrono::milliseconds timeout) const;

    /// Does not block. Destroying the receiver hangs up, which withdraws a request that waits for approval.
    void start(const CommandInfo& info, Json fields, QObject* receiver, Done<Json> done) const;

    const Connection& connection() const { return connection_; }

private:
    void request(QTcpSocket& socket, const CommandInfo& info, Json fields) const;

    Connection connection_;
};

} // namespace slop::api
