#pragma once

#include "agent/models/endpoint.h"

namespace slop::agent {

/// A plugin's exchange, with the host's side of its state: framing, and the body that the next one builds on.
/// Its calls may block and throw a Failure, so they belong on the pool, one at a time.
class Stepper {
public:
    explicit Stepper(std::shared_ptr<const loader::Plugin> plugin) : plugin_(std::move(plugin)) {}

    /// A request in the answer has its whole body.
    payload::Output step(const payload::Input& input);
    /// More of the response to the last request.
    payload::Output receive(int status, std::string_view bytes, bool ended);

private:
    std::shared_ptr<const loader::Plugin> plugin_;
    std::unique_ptr<loader::Exchange> exchange_;
    std::string last_body_;
    std::optional<platform::EventParser> parser_;
    std::string unframed_;
};

} // namespace slop::agent
