#pragma once

#include "platform/paths.h"
#include "protocol/bus.h"

#include <chrono>

namespace slop::api {

constexpr int default_port = 8999;

/// What the launcher put in MANUAL_SLOP_APPROVER_TOKEN. It leaves the environment before main() runs.
const std::string& launcherApproverToken();

struct ServerOptions {
    /// 0 takes a free one, and so does a port that is taken.
    int port = default_port;
    /// Written besides the open project's default connection file.
    std::optional<fs::path> connection_file;
    /// Web pages that may call the API, such as "http://localhost:5173".
    std::vector<std::string> allowed_origins;
    /// When empty, nothing can be approved over the API.
    std::string approver_token = launcherApproverToken();
    /// How long a client may take to send a request, or to subscribe.
    std::chrono::milliseconds request_timeout = std::chrono::seconds(10);
};

/// The Hook API: the bus's commands over HTTP and its events over WebSocket. It follows the open project by itself.
/// Destroy it before the bus; that removes its connection files.
class Server : public QObject {
public:
    Server(Bus& bus, ServerOptions options);
    ~Server() override;

    /// Listens and writes the connection files, so call it once the project is open and the window's commands are
    /// registered. A port that was taken is reported as a Notice.
    Result<> start();

    /// Such as "http://127.0.0.1:8999"; empty until it has started.
    std::string url() const;
    /// The ordinary token.
    std::string token() const;

private:
    struct Parts;
    Bus& bus_;
    ServerOptions options_;
    std::unique_ptr<Parts> parts_;
};

} // namespace slop::api
