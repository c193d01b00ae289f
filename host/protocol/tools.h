#pragma once

#include "protocol/command.h"

namespace slop {

struct ToolInfo {
    std::string name;
    std::string description;
    Json input_schema;
    bool read_only = false;
    /// False where the project's [agent.tools] turns it off.
    bool enabled = true;
    std::string plugin;
    SLOP_FIELDS(name, description, input_schema, read_only, enabled, plugin)
};

struct ListTools {
    static constexpr CommandInfo info{"GET", "/api/tools", "The tools that the plugins provide"};
    struct Reply {
        std::vector<ToolInfo> tools;
        SLOP_FIELDS(tools)
    };
};

} // namespace slop
