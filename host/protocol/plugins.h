#pragma once

#include "protocol/command.h"

namespace slop {

enum class PluginState { Loaded, Disabled, Failed };
SLOP_ENUM(PluginState, "loaded", "disabled", "failed")

struct PluginInfo {
    std::string name;
    std::string path;
    PluginState state = PluginState::Loaded;
    std::string error;
    std::string description;
    bool bundled = false;
    SLOP_FIELDS(name, path, state, error, description, bundled)
};

struct ListPlugins {
    static constexpr CommandInfo info{"GET", "/api/plugins", "Every plugin library and its state"};
    struct Reply {
        std::vector<PluginInfo> plugins;
        SLOP_FIELDS(plugins)
    };
};

} // namespace slop
