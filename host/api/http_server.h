#pragma once

#include "api/http.h"

#include <QTcpServer>
#include <chrono>
#include <list>

namespace slop::api {

constexpr std::size_t max_connections = 256;

struct HttpHandlers {
    /// Sees a request before its body is read, and may answer it at once.
    std::function<std::optional<HttpResponse>(const HttpRequest&)> screen;
    /// `client` is destroyed when the connection closes.
    std::function<void(HttpRequest, QObject* client, Respond)> serve;
    /// Takes over the socket of a screened WebSocket request, with its handshake unread.
    std::function<void(QTcpSocket*)> upgrade;
};

/// HTTP/1.1 on the loopback address, with limits on size and time.
class HttpServer : public QObject {
public:
    HttpServer(HttpHandlers handlers, std::chrono::milliseconds request_timeout);
    ~HttpServer() override;

    Result<> listen(int port);
    int port() const { return listener_.serverPort(); }
    std::size_t connections() const { return connections_.size(); }
    std::int64_t requests() const { return requests_; }

private:
    class Link;
    void accept();

    HttpHandlers handlers_;
    std::chrono::milliseconds request_timeout_;
    QTcpServer listener_;
    /// The one that has gone longest without a request comes first.
    std::list<Link*> connections_;
    std::int64_t requests_ = 0;
};

} // namespace slop::api
