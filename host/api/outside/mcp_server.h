#pragma once

#include "agent/rpc/peer.h"
#include "api/outside/tool_access.h"

namespace slop::api {

/// Our tools for one MCP client. A request that names its revision is served statelessly; others follow `initialize`.
class McpServer : public QObject {
public:
    McpServer(ToolAccess& tools, const std::function<void(const Json&)>& send);

    void receive(std::string_view bytes) { peer_.receiveLines(bytes); }
    /// For the end of the input: withdraws the calls that need approval, and calls `idle` once the reads are answered.
    void finish(std::function<void()> idle);

private:
    struct Call {
        std::unique_ptr<QObject> owner = std::make_unique<QObject>();
        bool reads_only = false;
    };

    void serve(const Json& id, const std::string& method, const Json& params, const agent::rpc::Respond& respond);
    Json initialize(const Json& params);
    Json listTools();
    void callTool(const Json& id, const Json& params, const agent::rpc::Respond& respond);
    void forget(const Json& id);

    ToolAccess& tools_;
    agent::rpc::Peer peer_;
    std::string client_name_ = "MCP client";
    std::map<Json, Call> calls_;
    std::function<void()> idle_;
};

} // namespace slop::api
