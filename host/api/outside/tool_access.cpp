#include "api/outside/tool_access.h"

#include "api/client.h"
#include "api/outside/desk.h"

namespace slop::api {
namespace {

/// The process may outlive many edits of [agent.tools].
agent::Toolbox& currentToolbox(runtime::Host& host) {
    host.get<store::Configuration>().reload();
    host.get<store::Configuration>().usable().check();
    return host.get<agent::Toolbox>();
}

} // namespace

ToolAccess::ToolAccess(const fs::path& project, std::optional<fs::path> connection_file)
    : host_(bus_, project), connection_file_(std::move(connection_file)) {}

std::vector<ToolInfo> ToolAccess::tools() {
    const agent::Toolbox& toolbox = currentToolbox(host_);
    std::vector<ToolInfo> tools;
    for (const ToolSpec& spec : toolbox.offered({}))
        tools.push_back(
            {spec.name, spec.description, spec.input_schema, (*toolbox.find({}, spec.name))->declared.read_only});
    return tools;
}

bool ToolAccess::isReadOnly(const std::string& name) {
    return (*currentToolbox(host_).find({}, name))->declared.read_only;
}

void ToolAccess::call(CallTool call, QObject* owner, Done<CallTool::Reply> done) {
    const Result<> started = attempt([&] {
        if (isReadOnly(call.name))
            return callTool(host_.get<agent::Toolbox>(), host_.get<workspace::Project>(), call, owner, done);
        const Result<RemoteApp> app = RemoteApp::find(host_.project(), connection_file_);
        if (!app)
            throw Failure(ErrorCode::Unavailable, call.name + " needs the user's approval. " + app.error().message);
        call.project = host_.project().string();
        app->start(CallTool::info, toJson(call), owner, [done](const Result<Json>& reply) {
            done(attempt([&] { return decodeJson<CallTool::Reply>(*reply); }));
        });
    });
    if (!started)
        platform::post(owner, [done, error = started.error()] { done(error); });
}

} // namespace slop::api
