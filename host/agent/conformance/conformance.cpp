#include "agent/conformance/conformance.h"

#include "agent/acp/programs.h"
#include "loader/contained.h"

namespace slop::agent {

std::vector<CheckOutcome> checkConformance(const fs::path& library, syntax::Index& index,
                                           const std::optional<std::string>& sample_stream) {
    std::vector<CheckOutcome> outcomes;
    const auto run = [&](const ConformanceCheck& check) {
        // A check may accept a call's error, but never a crash behind it.
        std::optional<std::string> crash;
        const loader::Containment strict{.call_patience = std::chrono::seconds(5),
                                         .fatal_violations = true,
                                         .max_failures = 1,
                                         .gave_up = [&](const std::string& reason) { crash = reason; }};
        const Result<> passed = attempt([&] { check.run(**loader::loadContained(library, strict)); });
        outcomes.push_back({check.name, crash || passed ? crash : passed.error().message});
    };

    std::vector<ConformanceCheck> checks;
    run({"loads, and describes itself", [&](const loader::Plugin& plugin) {
             requireThat(!plugin.tools.empty() || !plugin.provider.is_null() || !plugin.agent.is_null(),
                         "It offers no tool, provider or agent.");
             if (!plugin.agent.is_null())
                 requireThat(!decodeJson<AgentProfile>(plugin.agent).command.empty(), "Its agent has no command.");
             checks = toolChecks(plugin, index);
             std::ranges::move(providerChecks(plugin, sample_stream), std::back_inserter(checks));
         }});
    std::ranges::for_each(checks, run);
    return outcomes;
}

} // namespace slop::agent
