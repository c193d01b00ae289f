#include "agent/tools/arguments.h"

#include "loader/schema.h"

namespace slop::agent {

Result<Json> parseArguments(std::string_view text, const Json& schema) {
    const auto refusal = [&](const std::string& cause) {
        return Error{ErrorCode::Invalid, "Malformed arguments. " + cause + " Call again to fit " + dumpJson(schema)};
    };
    Result<Json> arguments = parseJson(text.empty() ? "{}" : text);
    if (!arguments)
        return refusal(arguments.error().message + ".");
    if (!arguments->is_object())
        return refusal("They must be a JSON object.");
    std::erase_if(arguments->get_ref<Json::object_t&>(), [](const auto& member) { return member.second.is_null(); });
    if (const Result<> fits = loader::validate(*arguments, schema); !fits)
        return refusal(fits.error().message);
    return arguments;
}

} // namespace slop::agent
