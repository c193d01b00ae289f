#include <manual_slop/tools.hpp>

namespace {

using mslop::Json;

// A read-only tool runs at once. It reaches the project through the host, which applies the path policy.
std::string countBytes(const Json& arguments, const mslop::Host& host) {
    return std::to_string(host.bytes("files.read", {{"path", arguments.at("path")}}).size()) + " bytes";
}

// A mutating tool only plans. The host shows the effects to the user, and performs them once they are approved.
Json planAppend(const Json& arguments, const mslop::Host& host) {
    const std::string content = host.bytes("files.read", {{"path", arguments.at("path")}});
    const std::string separator = content.empty() || content.back() == '\n' ? "" : "\n";
    return Json::array({{{"kind", "splice"},
                         {"path", arguments.at("path")},
                         {"offset", content.size()},
                         {"length", 0},
                         {"text", separator + arguments.at("line").get<std::string>() + "\n"}}});
}

Json requiredStrings(const std::vector<std::string>& names) {
    Json schema = {{"type", "object"}, {"required", names}};
    for (const std::string& name : names)
        schema["properties"][name] = {{"type", "string"}};
    return schema;
}

std::vector<mslop::Tool> makeTools() {
    return {
        {"count_bytes", "Give a file's size.", requiredStrings({"path"}), countBytes},
        {"append_line", "Add a line at a file's end.", requiredStrings({"path", "line"}), nullptr, planAppend},
    };
}

} // namespace

MSLOP_PLUGIN(R"({"name": "PLUGIN_NAME", "version": "0.1", "description": "Two small file tools"})",
             mslop::Tools<makeTools>)
