#pragma once

#include "protocol/command.h"

namespace slop {

enum class PluginState { Loaded, Disabled, Failed };
SLOP_ENUM(PluginState, "loaded", "disabled", "failed")

/// What an installed plugin may do during a call that the user has approved. At any other time it may do neither.
enum class Permission { Write, Network };
SLOP_ENUM(Permission, "write", "network")

struct PluginInfo {
    std::string name;
    std::string path;
    PluginState state = PluginState::Loaded;
    std::string error;
    std::string description;
    bool bundled = false;
    std::string version;
    std::vector<Permission> permissions;
    SLOP_FIELDS(name, path, state, error, description, bundled, version, permissions)
};

struct ListPlugins {
    static constexpr CommandInfo info{"GET", "/api/plugins", "Every plugin library and its state"};
    struct Reply {
        std::vector<PluginInfo> plugins;
        SLOP_FIELDS(plugins)
    };
};

/// Show the user the plugin's description and permissions first.
struct EnablePlugin {
    static constexpr CommandInfo info{"POST", "/api/plugins/{name}", "Enable and load a plugin, or disable it",
                                      Authority::Approver};
    using Reply = Nothing;
    std::string name;
    bool enabled = false;
    SLOP_FIELDS(name, enabled)
};

struct PluginsChanged {
    static constexpr EventInfo info{Category::Gui, "plugins.changed"};
};

} // namespace slop
