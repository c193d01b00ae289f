#pragma once

#include "agent/rpc/peer.h"
#include "platform/process.h"

namespace slop::agent::rpc {

/// A program that speaks JSON-RPC on its stdin and stdout. Once it has ended, every request fails with the reason.
class Child : public Peer {
public:
    explicit Child(platform::ProcessSpec spec);

    /// Why it is gone, with the last that it wrote to stderr.
    const std::optional<Fault>& gone() const { return gone_; }
    /// Ends its whole tree, then calls `stopped`.
    void stop(std::function<void()> stopped);

private:
    void write(const Json& message);

    std::string program_;
    platform::Process* process_ = nullptr;
    QByteArray errors_;
    std::optional<Fault> gone_;
};

} // namespace slop::agent::rpc
