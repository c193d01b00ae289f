#pragma once

#include "protocol/result.h"

#include <QObject>
#include <chrono>
#include <map>
#include <memory>
#include <optional>

class QHostAddress;

namespace slop::platform {

using HttpHeaders = std::map<std::string, std::string>;

struct HttpRequest {
    std::string method = "GET";
    std::string url;
    HttpHeaders headers;
    std::string body;
    /// How long the server may be silent, once connected.
    std::chrono::milliseconds idle_timeout = std::chrono::seconds(60);
    /// Asked about each address that the host's name resolves to, before connecting. Not asked through a proxy.
    std::function<bool(const QHostAddress&)> allow_address;
};

struct HttpResponse {
    int status = 0;
    /// The names are in lower case.
    HttpHeaders headers;
    std::string body;
    /// The body was longer than fetch() was told to take.
    bool truncated = false;

    /// Empty if there is none.
    std::string header(const std::string& lower_case_name) const;
};

/// Called on the event loop, never before stream() returns. Each may destroy the transfer.
struct HttpListener {
    std::function<void(const HttpResponse& without_body)> head;
    std::function<void(std::string_view bytes)> body;
    /// Once. Invalid: a bad request. Forbidden: a refused address or certificate. Unavailable: no connection, or a
    /// broken one. Failed: silence, or an answer that is not HTTP.
    Done<> ended;
};

/// Streaming HTTP/1.1 on the event loop, with any number of connections to a host, kept for reuse.
/// It honours the system's proxies, but for loopback, and loads TLS only for https. It follows a redirect only within
/// the request's origin; any other is the response.
class HttpClient : public QObject {
public:
    HttpClient();
    ~HttpClient() override;

    /// Destroying the answer aborts the transfer at once. It must not outlive the client.
    [[nodiscard]] std::unique_ptr<QObject> stream(HttpRequest request, HttpListener listener);
    /// The whole response, with at most `max_bytes` of its body.
    [[nodiscard]] std::unique_ptr<QObject> fetch(HttpRequest request, std::size_t max_bytes, Done<HttpResponse> done);

private:
    class Connections;
    class Transfer;
    std::unique_ptr<Connections> connections_;
};

/// "scheme://host:port", of an http or https URL.
std::optional<std::string> originOf(const std::string& url);

} // namespace slop::platform
