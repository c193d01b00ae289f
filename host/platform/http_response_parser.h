#pragma once

#include "platform/http_client.h"

namespace slop::platform {

/// Decodes one HTTP/1.1 response as its bytes arrive. Errors are thrown as a Failure.
class ResponseParser {
public:
    explicit ResponseParser(bool to_head_request);
    ~ResponseParser();

    /// The part of the body that these bytes complete.
    std::string feed(std::string_view bytes);
    /// The server closed the connection, which ends a body of no stated length.
    void close();

    bool started() const;
    /// Once all the headers are in.
    std::optional<HttpResponse> head() const;
    bool done() const;
    bool leavesConnectionReusable() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace slop::platform
