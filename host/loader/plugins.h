#pragma once

#include "loader/plugin.h"
#include "store/configuration.h"

namespace slop::loader {

/// Where the user's plugins are installed.
fs::path userPluginDir();

/// When it is set to anything but the empty string, no installed plugin loads. The programs' --safe-mode sets it.
inline constexpr auto safe_mode_variable = "MANUAL_SLOP_SAFE_MODE";

/// The only list of providers and tools: the bundled plugins in this process, and the enabled ones of the user's in
/// runners. Use it on the event loop, and hand a Plugin to the pool.
class Plugins : public QObject {
    Q_OBJECT
public:
    Plugins(Bus& bus, store::Configuration& configuration);

    /// The bundled ones first, each group by file name, so that the tools of a request keep their order.
    const std::vector<std::shared_ptr<const Plugin>>& loaded() const { return loaded_; }
    /// Null if no such plugin is loaded.
    std::shared_ptr<const Plugin> find(std::string_view name) const;
    std::vector<PluginInfo> report() const;

signals:
    void changed();

private:
    struct Slot {
        PluginInfo info;
        std::shared_ptr<const Plugin> plugin;
    };

    /// The work of finding and loading, which keeps what is loaded already. It can run on the pool.
    std::function<std::vector<Slot>()> scanner();
    void rescan(const Done<>& done);
    void adopt(std::vector<Slot> found);
    void giveUp(const std::string& name, const std::string& reason);
    void enable(const EnablePlugin& command, const Done<>& done);

    Bus& bus_;
    store::Configuration& configuration_;
    std::map<std::string, bool> scanned_settings_;
    std::vector<Done<>> awaiting_scan_;
    std::vector<Slot> slots_;
    std::vector<std::shared_ptr<const Plugin>> loaded_;
};

} // namespace slop::loader
