#pragma once

#include "agent/models/endpoint.h"

#include <chrono>

namespace slop::platform {
struct HttpResponse;
}

namespace slop::agent {

/// Fills in the kind, the retry and the delay from the response, where the plugin left them open.
payload::Fault classify(payload::Fault fault, const platform::HttpResponse& response);

/// For people: the cause of a classified fault, the server's words, and the next step.
Problem explain(const payload::Fault& fault, const Endpoint& endpoint);

/// The waits between the attempts at one request.
class Backoff {
public:
    /// Nothing if it is time to give up.
    std::optional<std::chrono::milliseconds> next(const payload::Fault& fault);

private:
    int retries_ = 0;
    std::optional<std::chrono::steady_clock::time_point> first_failure_;
};

} // namespace slop::agent
