#pragma once

#include "api/outside/commands.h"
#include "protocol/tools.h"
#include "runtime/host.h"

namespace slop::api {

/// Our tools, for a process that is not the app: it runs the read-only ones itself, and sends the rest to the app.
class ToolAccess {
public:
    ToolAccess(const fs::path& project, std::optional<fs::path> connection_file);

    /// Those that are enabled. Throws a Failure while a configuration file is broken.
    std::vector<ToolInfo> tools();
    /// Throws a Failure for a tool that is unknown or turned off.
    bool isReadOnly(const std::string& name);
    /// `done` is not called before this returns. Destroying `owner` withdraws the call.
    void call(CallTool call, QObject* owner, Done<CallTool::Reply> done);

private:
    Bus bus_;
    runtime::Host host_;
    std::optional<fs::path> connection_file_;
};

} // namespace slop::api
