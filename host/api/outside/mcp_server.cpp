#include "api/outside/mcp_server.h"

#include "agent/mcp/revisions.h"
#include <algorithm>

namespace slop::api {
namespace {

namespace rpc = agent::rpc;

using agent::handshake_revisions;
using agent::stateless_revision;
using agent::unsupported_revision;

Json metaField(const Json& params, const std::string& name) {
    return params.value("_meta", Json::object()).value("io.modelcontextprotocol/" + name, Json());
}

Json serverInfo() {
    return {{"name", "manual-slop"}, {"title", "Manual Slop"}, {"version", platform::version()}};
}

Json serverOffer() {
    return {{"capabilities", {{"tools", Json::object()}}},
            {"instructions", "Paths are relative to the project. A call that changes something waits until the user "
                             "has reviewed it in Manual Slop."}};
}

/// The stateless revision marks every result, and says how long a description may be kept.
rpc::Respond statelessly(const rpc::Respond& respond, bool describes) {
    return [respond, describes](rpc::Answer answer) {
        answer.result["resultType"] = "complete";
        answer.result["_meta"]["io.modelcontextprotocol/serverInfo"] = serverInfo();
        if (describes)
            answer.result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
        respond(std::move(answer));
    };
}

} // namespace

McpServer::McpServer(ToolAccess& tools, const std::function<void(const Json&)>& send) : tools_(tools), peer_(send) {
    peer_.on_request = [this](const Json& id, const std::string& method, const Json& params,
                              const rpc::Respond& respond) {
        const Json revision = metaField(params, "protocolVersion");
        if (revision.is_null() && method != "server/discover")
            return serve(id, method, params, respond);
        if (!revision.is_null() && revision != stateless_revision)
            return respond(
                {.fault = rpc::Fault{unsupported_revision,
                                     "Unsupported protocol version. Earlier ones start with initialize.",
                                     {{"requested", revision}, {"supported", Json::array({stateless_revision})}}}});
        if (const Json client = metaField(params, "clientInfo"); client.is_object())
            client_name_ = client.value("name", client_name_);
        serve(id, method, params, statelessly(respond, method != "tools/call"));
    };
    peer_.on_notification = [this](const std::string& method, const Json& params) {
        if (method == "notifications/cancelled")
            forget(params.at("requestId"));
    };
    peer_.on_noise = [send](const rpc::Fault& fault) {
        send({{"jsonrpc", "2.0"}, {"id", nullptr}, {"error", toJson(fault)}});
    };
}

void McpServer::serve(const Json& id, const std::string& method, const Json& params, const rpc::Respond& respond) {
    if (method == "tools/call")
        return callTool(id, params, respond);
    if (method == "tools/list")
        return respond({listTools()});
    if (method == "initialize")
        return respond({initialize(params)});
    if (method == "ping")
        return respond({Json::object()});
    if (method != "server/discover")
        return respond({.fault = rpc::Fault{rpc::MethodNotFound, "Unknown method " + method}});
    Json offer = serverOffer();
    offer["supportedVersions"] = handshake_revisions;
    offer["supportedVersions"].insert(offer["supportedVersions"].begin(), Json(stateless_revision));
    respond({std::move(offer)});
}

Json McpServer::initialize(const Json& params) {
    client_name_ = params.value("clientInfo", Json::object()).value("name", client_name_);
    const auto* asked = std::ranges::find(handshake_revisions, params.value("protocolVersion", ""));
    Json offer = serverOffer();
    offer["protocolVersion"] = asked == handshake_revisions.end() ? handshake_revisions.front() : *asked;
    offer["serverInfo"] = serverInfo();
    return offer;
}

Json McpServer::listTools() {
    Json listed = Json::array();
    for (const ToolInfo& tool : tools_.tools())
        listed.push_back({{"name", tool.name},
                          {"description", tool.description},
                          {"inputSchema", tool.input_schema},
                          {"annotations", {{"readOnlyHint", tool.read_only}}}});
    return {{"tools", std::move(listed)}};
}

void McpServer::callTool(const Json& id, const Json& params, const rpc::Respond& respond) {
    const auto asked = decodeJson<CallTool>(params);
    const auto [call, is_new] = calls_.try_emplace(id, Call{.reads_only = tools_.isReadOnly(asked.name)});
    if (!is_new)
        return respond({.fault = rpc::Fault{rpc::InvalidRequest, "A call with this id is still under way."}});
    tools_.call({asked.name, asked.arguments, client_name_}, call->second.owner.get(),
                [this, id, respond](const Result<CallTool::Reply>& reply) {
                    const Json text{{"type", "text"}, {"text", reply ? reply->text : reply.error().message}};
                    if (calls_.contains(id))
                        respond({{{"content", Json::array({text})}, {"isError", !reply || reply->is_error}}});
                    forget(id);
                });
}

void McpServer::forget(const Json& id) {
    // The owner's own socket or round may be the caller.
    if (const auto call = calls_.extract(id))
        call.mapped().owner.release()->deleteLater();
    if (calls_.empty() && idle_)
        idle_();
}

void McpServer::finish(std::function<void()> idle) {
    receive("\n");
    std::erase_if(calls_, [](const auto& call) { return !call.second.reads_only; });
    idle_ = std::move(idle);
    if (calls_.empty())
        idle_();
}

} // namespace slop::api
