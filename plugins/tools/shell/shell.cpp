#include <manual_slop/tools.hpp>

namespace {

using mslop::Json;

Json scriptSchema() {
    return Json::parse(R"({"type": "object", "required": ["script"], "properties": {
        "script": {"type": "string"},
        "timeout_s": {"type": "number", "description": "Default 120"},
        "network": {"type": "boolean", "description": "Set if it needs the network"}}})");
}

Json commandEffect(const Json& arguments, std::vector<std::string> interpreter, const char* suffix) {
    Json effect{{"kind", "command"}, {"interpreter", std::move(interpreter)}, {"script_suffix", suffix}};
    for (const char* name : {"script", "timeout_s", "network"})
        if (arguments.contains(name))
            effect[name] = arguments[name];
    return Json::array({std::move(effect)});
}

Json planShell(const Json& arguments, const mslop::Host&) {
    return commandEffect(arguments, {"bash"}, ".sh");
}

Json planPowerShell(const Json& arguments, const mslop::Host&) {
    return commandEffect(arguments, {"pwsh", "-NoLogo", "-NoProfile", "-NonInteractive", "-File"}, ".ps1");
}

std::vector<mslop::Tool> shellTools() {
    return {{.name = "run_shell",
             .description = "Run a bash script in the project folder once the user approves. No stdin. It may be "
                            "confined: writes only in the project (not .git) and $TMPDIR, no network. Background "
                            "processes end with it.",
             .input_schema = scriptSchema(),
             .plan = planShell,
             .needs_program = "bash"},
            {.name = "run_powershell",
             .description = "Run a PowerShell script in the project folder once the user approves, like run_shell.",
             .input_schema = scriptSchema(),
             .plan = planPowerShell,
             .needs_program = "pwsh"}};
}

} // namespace

MSLOP_PLUGIN(R"({"name": "shell", "version": "1.0.0", "description": "Runs bash and PowerShell scripts"})",
             mslop::Tools<shellTools>)
