#include "protocol/json.h"

#include <algorithm>
#include <cmath>

namespace slop {
namespace {

std::string describeField(const std::vector<std::string>& path) {
    std::string joined;
    for (const std::string& step : path)
        joined += (joined.empty() ? "" : ".") + step;
    return joined.empty() ? "The value" : "`" + joined + "`";
}

bool nestsTooDeeply(std::string_view text) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size() && depth <= max_json_depth; ++at) {
        const char c = text[at];
        if (c == '\\')
            ++at;
        else if (c == '"')
            in_string = !in_string;
        else if (!in_string)
            depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    }
    return depth > max_json_depth;
}

} // namespace

std::string dumpJson(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Result<Json> parseJson(std::string_view text) {
    if (nestsTooDeeply(text))
        return Error{ErrorCode::Invalid, "The JSON nests deeper than " + std::to_string(max_json_depth) + " levels."};
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        // The library's message starts with its own error id and can end with a long quote of the input.
        const std::string_view message = error.what();
        return Error{ErrorCode::Invalid, "Not valid JSON: " + std::string(message.substr(message.find(' ') + 1, 200))};
    }
}

DecodeFailure::DecodeFailure(std::vector<std::string> where, const std::string& what_is_wrong)
    : Failure(ErrorCode::Invalid, describeField(where) + " " + what_is_wrong + "."),
      path(std::move(where)),
      problem(what_is_wrong) {}

namespace detail {

void refuse(const Trail& trail, const std::string& problem) {
    std::vector<std::string> path;
    for (const Trail* step = &trail; step->parent; step = step->parent)
        path.insert(path.begin(), step->key.data() ? std::string(step->key) : std::to_string(step->index));
    throw DecodeFailure(std::move(path), problem);
}

void expect(bool holds, const Trail& trail, const char* problem) {
    if (!holds)
        refuse(trail, problem);
}

std::size_t enumIndex(const Json& json, std::span<const std::string_view> names, const Trail& trail) {
    if (json.is_string())
        if (const auto found = std::ranges::find(names, json.get_ref<const std::string&>()); found != names.end())
            return static_cast<std::size_t>(found - names.begin());
    refuse(trail, "must be one of " + enumSchema(names).at("enum").dump());
}

std::int64_t wholeNumber(const Json& json, std::int64_t least, std::int64_t most, const Trail& trail) {
    const double number = json.is_number() ? json.get<double>() : std::nan("");
    expect(std::floor(number) == number, trail, "must be a whole number");
    expect(number >= static_cast<double>(least) && number < static_cast<double>(most) + 1, trail, "is out of range");
    return json.get<std::int64_t>();
}

std::string_view takeName(std::string_view& names) {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(names.find_first_not_of(", ", name.size()), names.size()));
    return name;
}

Json typeSchema(const char* type) {
    return {{"type", type}};
}

Json enumSchema(std::span<const std::string_view> names) {
    return {{"type", "string"}, {"enum", std::vector<std::string>(names.begin(), names.end())}};
}

void addProperty(Json& schema, std::string_view name, Json property, bool required) {
    schema["properties"][std::string(name)] = std::move(property);
    if (required)
        schema["required"].push_back(name);
}

void addMember(Json& object, std::string_view name, Json value) {
    if (!value.is_null())
        object.emplace(name, std::move(value));
}

const Json* findMember(const Json& object, std::string_view name) {
    const auto found = object.find(name);
    return found == object.end() || found->is_null() ? nullptr : &*found;
}

} // namespace detail
} // namespace slop
