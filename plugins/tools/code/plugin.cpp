#include <manual_slop/tools.hpp>

namespace code {
namespace {

using mslop::Host;
using mslop::Json;

std::size_t roomFor(const Host& host) {
    constexpr std::size_t room_for_note = 200;
    const auto budget = host.call("call.budget", Json::object()).at("bytes").get<std::size_t>();
    return budget > 2 * room_for_note ? budget - room_for_note : budget / 2;
}

/// The whole lines that fit, and the note if that is not all.
std::string fitted(std::string text, std::size_t room, const std::string& note) {
    if (text.size() <= room)
        return text;
    text.resize(text.rfind('\n', room) + 1);
    return text + "[No room for more. " + note + "]\n";
}

std::string getSkeleton(const Json& arguments, const Host& host) {
    const Json views = host.call("code.views", arguments);
    const std::string skeleton = views.at("skeleton");
    const std::size_t room = roomFor(host);
    if (skeleton.size() <= room)
        return skeleton.empty() ? "[The file defines nothing.]" : skeleton;
    return fitted("[No room for the skeleton. Its symbols and their lines:]\n" + views.at("outline").get<std::string>(),
                  room, "Use search_files.");
}

std::string getDefinition(const Json& arguments, const Host& host) {
    const Json found = host.call("code.definitions", arguments).at("definitions");
    std::string text;
    if (found.size() > 1)
        text = "[The name is ambiguous. To pick one, give the name as it stands above each.]\n";
    for (const Json& definition : found)
        text += "[" + definition.at("name").get<std::string>() + ", lines " + definition.at("start_line").dump() + "-" +
                definition.at("end_line").dump() + (definition.at("uncertain") ? ", extent uncertain" : "") + "]\n" +
                definition.at("text").get<std::string>() + "\n";
    return fitted(text, roomFor(host), "Use read_file with a range.");
}

std::string findReferences(const Json& arguments, const Host& host) {
    const Json found = host.call("code.references", {{"name", arguments.at("name")}});
    std::string text;
    for (const Json& hit : found.at("hits"))
        text += hit.at("path").get<std::string>() + ":" + hit.at("line").dump() + ":" +
                hit.at("text").get<std::string>() + "\n";
    if (text.empty())
        text = "[No code names it. Comments, strings and files in other languages are not searched.]\n";
    const std::string narrow = "Use search_files with a glob.";
    if (found.at("more"))
        text += "[There are more. " + narrow + "]\n";
    if (const Json& skipped = found.at("skipped"); !skipped.empty())
        text +=
            "[Left out: " + std::to_string(skipped.size()) + ". " + skipped[0].at("reason").get<std::string>() + "]\n";
    return fitted(text, roomFor(host), narrow);
}

Json planEdit(const Json& arguments, const Host& host, const char* part, const char* content) {
    return Json::array({host.call("code.edit", {{"path", arguments.at("path")},
                                                {"name", arguments.at("name")},
                                                {"part", part},
                                                {"content", arguments.at(content)}})});
}

Json planDefinition(const Json& arguments, const Host& host) {
    return planEdit(arguments, host, "definition", "new_content");
}

Json planSignature(const Json& arguments, const Host& host) {
    return planEdit(arguments, host, "signature", "new_signature");
}

Json planDeclaration(const Json& arguments, const Host& host) {
    return planEdit(arguments, host, "declaration", "new_declaration");
}

Json requiredStrings(const std::vector<std::string>& names) {
    Json properties;
    for (const std::string& name : names)
        properties[name] = {{"type", "string"}};
    return {{"type", "object"}, {"properties", properties}, {"required", names}};
}

mslop::Tool editTool(const std::string& name, const char* description, const char* content,
                     Json (*plan)(const Json&, const Host&)) {
    return {name, description, requiredStrings({"path", "name", content}), nullptr, plan, nullptr, {"py_" + name}};
}

std::vector<mslop::Tool> makeTools() {
    return {
        {"get_skeleton", "A source file's imports, types and signatures, without bodies.", requiredStrings({"path"}),
         getSkeleton},
        {"get_definition",
         "One symbol's source. `name` is like Cart.total or shop::Cart::total; name@LINE picks an overload.",
         requiredStrings({"path", "name"}), getDefinition},
        {"find_references", "Lines of code in the project that name a symbol, matched by its last part.",
         requiredStrings({"name"}), findReferences},
        editTool("update_definition",
                 "Replace a whole function or type, named as in get_definition. The text is re-indented; the comment "
                 "and decorators above it stay unless it brings its own.",
                 "new_content", planDefinition),
        editTool("set_signature", "Replace the signature of a function or type, and keep its body.", "new_signature",
                 planSignature),
        editTool("set_var_declaration", "Replace the whole declaration of a variable, constant or field.",
                 "new_declaration", planDeclaration),
    };
}

} // namespace
} // namespace code

MSLOP_PLUGIN(R"({"name": "code", "version": "1.0", "description": "Read and edit source code by its symbols"})",
             mslop::Tools<code::makeTools>)
