#pragma once

#include "agent/tools/toolbox.h"
#include "api/outside/commands.h"
#include "workspace/project.h"

namespace slop::api {

/// Runs one of our tools for an outside caller, under the same rules as for a model. Destroying `owner` withdraws it.
void callTool(agent::Toolbox& toolbox, const workspace::Project& project, const CallTool& call, QObject* owner,
              Done<CallTool::Reply> done);

} // namespace slop::api
