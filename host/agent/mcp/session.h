#pragma once

#include "agent/rpc/peer.h"
#include "platform/paths.h"
#include "platform/pool.h"
#include "protocol/settings.h"

namespace slop::agent {

class McpHttpPeer;

struct McpTool {
    std::string name;
    std::string description;
    Json input_schema;
};

/// One connection to an MCP server, in the current revision or, if it does not know that, an earlier one.
class McpSession : public QObject {
public:
    /// A server's process gets none of `keys`, the variables that hold the user's keys, but its own.
    McpSession(const McpServerSettings& settings, const fs::path& project, std::vector<std::string> keys);

    /// Settles the revision, then lists the tools.
    void open(Done<std::vector<McpTool>> done);
    void call(const std::string& tool, const Json& arguments, const platform::CancelFlag& cancelled,
              Done<std::string> done);
    /// Later, fails the calls under way and deletes this session.
    void close();

    const std::string& revision() const { return revision_; }
    /// The server has exited or forgotten us, so a new session is needed.
    bool broken() const { return broken_(); }
    /// Called when the server says that its tools have changed.
    std::function<void(Result<std::vector<McpTool>>)> on_tools_changed;

private:
    void initialize(const rpc::Respond& respond);
    void listTools(std::optional<std::string> cursor, std::vector<McpTool> tools, int pages,
                   const Done<std::vector<McpTool>>& done);
    void callWith(Json params, int tries, const platform::CancelFlag& cancelled, const Done<std::string>& done);
    void ask(const std::string& method, Json params, const rpc::Respond& respond,
             const platform::CancelFlag& cancelled = {});

    std::unique_ptr<rpc::Peer> peer_;
    McpHttpPeer* http_ = nullptr;
    std::function<bool()> broken_;
    std::chrono::milliseconds timeout_;
    std::string revision_;
    bool initialize_sent_ = false;
};

} // namespace slop::agent
