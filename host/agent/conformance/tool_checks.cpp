#include "agent/conformance/conformance.h"
#include "loader/schema.h"

#include <QTemporaryDir>
#include <fstream>

namespace slop::agent {
namespace {

constexpr auto sample_file = "sample.txt";

/// A value that fits the schema, from its own examples where it has them.
Json sampleOf(const Json& schema) {
    for (const char* given : {"examples", "enum"})
        if (schema.contains(given) && !schema.at(given).empty())
            return schema.at(given).front();
    const Json type = schema.value("type", Json());
    if (type == "integer" || type == "number")
        return schema.value("minimum", Json(1));
    if (type == "boolean")
        return false;
    if (type == "array")
        return Json::array({sampleOf(schema.value("items", Json::object()))});
    if (type != "object")
        return sample_file;
    Json object = Json::object();
    for (const Json& name : schema.value("required", Json::array()))
        object[name.get<std::string>()] =
            sampleOf(schema.value("properties", Json::object()).value(name.get<std::string>(), Json::object()));
    return object;
}

Result<std::string> callOnSample(const loader::Plugin& plugin, const loader::ToolDeclaration& tool,
                                 const std::string& arguments, syntax::Index& index, bool cancel = false) {
    const QTemporaryDir folder;
    const fs::path root = fs::canonical(platform::toPath(folder.path()));
    std::ofstream(root / sample_file) << "A line that names " << sample_file << "\n";
    workspace::Draft draft(std::make_shared<const workspace::Workspace>(root));
    const std::atomic<bool> cancelled = cancel;
    loader::CallScope scope{draft, index, cancelled};
    return plugin.callTool(tool.read_only ? loader::ToolStep::Read : loader::ToolStep::Plan, tool.name, arguments,
                           scope);
}

void checkTool(const loader::Plugin& plugin, const loader::ToolDeclaration& tool, syntax::Index& index) {
    requireThat(!tool.description.empty(), "It has no description.");
    const Json arguments = sampleOf(tool.input_schema);
    if (const Result<> fits = loader::validate(arguments, tool.input_schema); !fits)
        throw Failure(ErrorCode::Invalid,
                      "Its schema is broken, or needs `examples` to call it with: " + fits.error().message);
    std::ignore = callOnSample(plugin, tool, dumpJson(arguments), index, true);
    const Result<std::string> answer = callOnSample(plugin, tool, dumpJson(arguments), index);
    requireThat(answer || !answer.error().message.empty(), "It failed without a message.");
    if (answer && !tool.read_only)
        fromJsonText<std::vector<Effect>>(*answer).check();
}

} // namespace

std::vector<ConformanceCheck> toolChecks(const loader::Plugin& plugin, syntax::Index& index) {
    std::vector<ConformanceCheck> checks;
    for (const loader::ToolDeclaration& tool : plugin.tools) {
        checks.push_back({tool.name + ": has a schema, works after a cancel, and " +
                              (tool.read_only ? "reads" : "plans") + " without side effects",
                          [tool, &index](const loader::Plugin& fresh) { checkTool(fresh, tool, index); }});
        checks.push_back({tool.name + ": survives bad arguments", [tool, &index](const loader::Plugin& fresh) {
                              for (const char* arguments : {"", "{}", "[", "null"})
                                  std::ignore = callOnSample(fresh, tool, arguments, index);
                          }});
    }
    return checks;
}

} // namespace slop::agent
