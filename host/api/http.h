#pragma once

#include "protocol/json.h"

namespace slop::api {

constexpr std::size_t max_header_bytes = std::size_t{16} * 1024;
constexpr std::size_t max_body_bytes = std::size_t{16} * 1024 * 1024;

struct HttpRequest {
    std::string method;
    /// Both are still percent-encoded.
    std::string path;
    std::string query;
    std::string host;
    std::optional<std::string> origin;
    std::string authorization;
    /// It is a whole and valid WebSocket handshake.
    bool wants_websocket = false;
    bool has_body = false;
    std::string body;
};

struct HttpResponse {
    int status = 200;
    /// JSON, or empty.
    std::string body;
    /// Whole lines, each ending in CRLF.
    std::string headers;
};

using Respond = std::function<void(HttpResponse)>;

/// `{error: {code, message}}`, with the code that belongs to the status.
Json errorBody(int status, const std::string& message);
HttpResponse errorResponse(int status, const std::string& message);
HttpResponse errorResponse(const Error& error);

int statusOf(ErrorCode code);
ErrorCode errorCodeOf(int status);
/// Every status that an error can have, with its code.
const std::map<int, std::string_view>& errorStatuses();

} // namespace slop::api
