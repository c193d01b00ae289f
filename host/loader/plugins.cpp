#include "loader/plugins.h"

#include "platform/library.h"

#include <set>

namespace slop::loader {

Plugins::Plugins(Bus& bus, const store::Configuration& configuration) {
    std::set<fs::path> libraries;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(platform::libraryDir() / "plugins", missing))
        if (entry.path().extension() == platform::moduleSuffix())
            libraries.insert(entry.path());

    const auto& enabled = configuration.current()->user.plugins;
    for (const fs::path& library : libraries) {
        PluginInfo info{.name = library.stem().string(), .path = library.string(), .bundled = true};
        if (enabled.contains(info.name) && !enabled.at(info.name)) {
            info.state = PluginState::Disabled;
        } else if (const auto plugin = loadInProcess(library)) {
            info.description = loaded_.emplace_back(*plugin)->manifest.description;
        } else {
            info.state = PluginState::Failed;
            info.error = plugin.error().message;
        }
        report_.push_back(std::move(info));
    }
    bus.answer<ListPlugins>(this, [this](const ListPlugins&) { return ListPlugins::Reply{report_}; });
    bus.addState(this, "plugins", [this] { return toJson(report_); });
}

std::shared_ptr<const Plugin> Plugins::find(std::string_view name) const {
    const auto found = std::ranges::find_if(loaded_, [&](const auto& plugin) { return plugin->manifest.name == name; });
    return found == loaded_.end() ? nullptr : *found;
}

} // namespace slop::loader
