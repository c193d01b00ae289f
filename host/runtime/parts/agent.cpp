#include "agent/acp/programs.h"
#include "agent/discussions/discussions.h"
#include "agent/mcp/servers.h"
#include "agent/models/models.h"
#include "agent/tools/toolbox.h"
#include "gate/gate.h"
#include "runtime/host.h"
#include "syntax/index.h"

namespace slop::runtime {
namespace {

const PartFactory<agent::Toolbox> toolbox_part{[](Host& host) {
    return std::make_unique<agent::Toolbox>(host.bus(), host.get<store::Configuration>(), host.get<loader::Plugins>(),
                                            host.get<syntax::Index>(),
                                            [&host]() -> gate::Gate& { return host.get<gate::Gate>(); });
}};

const PartFactory<agent::McpServers> mcp_servers_part{[](Host& host) {
    auto servers = std::make_unique<agent::McpServers>(host.bus(), host.get<store::Configuration>(),
                                                       host.get<agent::Toolbox>(), host.project());
    QObject::connect(&host, &Host::serving, servers.get(), &agent::McpServers::start, Qt::QueuedConnection);
    return servers;
}};

const PartFactory<agent::AgentPrograms> agent_programs_part{[](Host& host) {
                                                                return std::make_unique<agent::AgentPrograms>(
                                                                    host.bus(), host.get<store::Configuration>(),
                                                                    host.get<loader::Plugins>());
                                                            },
                                                            Needs::Nothing};

const PartFactory<agent::Engine> engine_part{[](Host& host) {
    // Turns hold requests at the gate, so it has to outlive them.
    host.get<gate::Gate>();
    host.get<agent::McpServers>();
    return std::make_unique<agent::Engine>(host.get<store::Configuration>(), host.get<agent::Models>(),
                                           host.get<agent::Toolbox>(), host.get<agent::AgentPrograms>());
}};

const PartFactory<agent::Discussions> discussions_part{[](Host& host) {
    auto discussions = std::make_unique<agent::Discussions>(agent::DiscussionParts{
        host.bus(), host.get<store::Store>(), host.get<store::Configuration>(), host.get<workspace::Project>(),
        host.get<context::Pipeline>(), host.get<context::Selection>(), host.get<agent::Engine>()});
    QObject::connect(&host, &Host::serving, discussions.get(), &agent::Discussions::load);
    return discussions;
}};

} // namespace
} // namespace slop::runtime
