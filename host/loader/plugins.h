#pragma once

#include "loader/plugin.h"
#include "protocol/plugins.h"
#include "store/configuration.h"

namespace slop::loader {

/// The only list of providers and tools. Use it on the event loop, and hand a Plugin to the pool.
class Plugins : public QObject {
public:
    Plugins(Bus& bus, const store::Configuration& configuration);

    /// Ordered by file name, so that the tools of a request keep their order.
    const std::vector<std::shared_ptr<const Plugin>>& loaded() const { return loaded_; }
    /// Null if no such plugin is loaded.
    std::shared_ptr<const Plugin> find(std::string_view name) const;
    const std::vector<PluginInfo>& report() const { return report_; }

private:
    std::vector<std::shared_ptr<const Plugin>> loaded_;
    std::vector<PluginInfo> report_;
};

} // namespace slop::loader
