#pragma once

#include "protocol/fields.h"
#include "protocol/result.h"

#include <limits>
#include <span>

namespace slop {

/// Compact text. Bytes that are not UTF-8 become U+FFFD.
std::string dumpJson(const Json& value);

/// Refuses nesting deeper than max_json_depth, which would otherwise exhaust the stack later.
Result<Json> parseJson(std::string_view text);
constexpr int max_json_depth = 128;

/// A value that does not fit its type. `path` leads to it, as in {"tickets", "2", "id"}.
class DecodeFailure : public Failure {
public:
    DecodeFailure(std::vector<std::string> where, const std::string& what_is_wrong);
    std::vector<std::string> path;
    std::string problem;
};

namespace detail {

template <class T, template <class...> class Template>
constexpr bool is = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is<Template<Arguments...>, Template> = true;

template <class T>
constexpr bool may_be_absent =
    is<T, std::optional> || is<T, std::vector> || is<T, std::map> || std::is_same_v<T, bool> || std::is_same_v<T, Json>;

/// The way from the root to a value, kept on the stack and spelled out only for an error.
struct Trail {
    const Trail* parent = nullptr;
    std::string_view key;
    std::size_t index = 0;
};

[[noreturn]] void refuse(const Trail& trail, const std::string& problem);
void expect(bool holds, const Trail& trail, const char* problem);
std::size_t enumIndex(const Json& json, std::span<const std::string_view> names, const Trail& trail);
std::int64_t wholeNumber(const Json& json, std::int64_t least, std::int64_t most, const Trail& trail);
std::string_view takeName(std::string_view& names);
Json typeSchema(const char* type);
Json enumSchema(std::span<const std::string_view> names);
void addProperty(Json& schema, std::string_view name, Json property, bool required);
void addMember(Json& object, std::string_view name, Json value);
const Json* findMember(const Json& object, std::string_view name);

template <class T, class Visit>
void forEachField(T& value, Visit visit) {
    if constexpr (!std::is_empty_v<T>) {
        std::string_view names = T::field_names;
        std::apply([&](auto&... member) { (visit(takeName(names), member), ...); }, value.fields());
    }
}

template <class T>
void decode(const Json& json, T& out, const Trail& trail) {
    if constexpr (std::is_same_v<T, Json>) {
        out = json;
    } else if constexpr (std::is_same_v<T, std::string>) {
        expect(json.is_string(), trail, "must be a string");
        out = json.get_ref<const std::string&>();
    } else if constexpr (std::is_same_v<T, bool>) {
        expect(json.is_boolean(), trail, "must be true or false");
        out = json.get<bool>();
    } else if constexpr (std::is_integral_v<T>) {
        constexpr auto most = std::min<std::uint64_t>(std::numeric_limits<T>::max(), INT64_MAX);
        out = static_cast<T>(wholeNumber(json, std::numeric_limits<T>::min(), most, trail));
    } else if constexpr (std::is_floating_point_v<T>) {
        expect(json.is_number(), trail, "must be a number");
        out = json.get<T>();
    } else if constexpr (std::is_enum_v<T>) {
        out = static_cast<T>(enumIndex(json, enumNames(T{}), trail));
    } else if constexpr (is<T, std::optional>) {
        decode(json, out.emplace(), trail);
    } else if constexpr (is<T, std::vector>) {
        expect(json.is_array(), trail, "must be a list");
        out.resize(json.size());
        for (std::size_t index = 0; index < out.size(); ++index)
            decode(json[index], out[index], {&trail, {}, index});
    } else if constexpr (is<T, std::map>) {
        expect(json.is_object(), trail, "must be an object");
        for (const auto& [key, value] : json.get_ref<const Json::object_t&>())
            decode(value, out[key], {&trail, key});
    } else {
        expect(json.is_object(), trail, "must be an object");
        forEachField(out, [&]<class Member>(std::string_view name, Member& member) {
            if (const Json* found = findMember(json, name))
                decode(*found, member, {&trail, name});
            else
                expect(may_be_absent<Member>, {&trail, name}, "is required");
        });
    }
}

} // namespace detail

/// Empty optionals and null Json members are left out.
template <class T>
Json toJson(const T& value) {
    if constexpr (std::is_same_v<T, Json> || std::is_same_v<T, std::string> || std::is_arithmetic_v<T>) {
        return Json(value);
    } else if constexpr (std::is_enum_v<T>) {
        return Json(std::string(nameOf(value)));
    } else if constexpr (detail::is<T, std::optional>) {
        return value ? toJson(*value) : Json();
    } else if constexpr (detail::is<T, std::vector>) {
        Json::array_t list;
        list.reserve(value.size());
        for (const auto& element : value)
            list.push_back(toJson(element));
        return Json(std::move(list));
    } else {
        Json object = Json::object();
        const auto add = [&](std::string_view name, const auto& member) {
            detail::addMember(object, name, toJson(member));
        };
        if constexpr (detail::is<T, std::map>)
            for (const auto& [key, member] : value)
                add(key, member);
        else
            detail::forEachField(value, add);
        return object;
    }
}

/// Throws a DecodeFailure. Unknown members are ignored, and null counts as absent.
template <class T>
T decodeJson(const Json& json) {
    T value{};
    detail::decode(json, value, {});
    return value;
}

template <class T>
Result<T> fromJson(const Json& json) {
    return attempt([&] { return decodeJson<T>(json); });
}

template <class T>
Result<T> fromJsonText(std::string_view text) {
    return attempt([&] { return decodeJson<T>(*parseJson(text)); });
}

/// The JSON Schema of a type that does not contain itself.
template <class T>
Json schemaOf() {
    if constexpr (std::is_same_v<T, Json>) {
        return Json::object();
    } else if constexpr (std::is_same_v<T, std::string>) {
        return detail::typeSchema("string");
    } else if constexpr (std::is_arithmetic_v<T>) {
        return detail::typeSchema(std::is_same_v<T, bool> ? "boolean" : std::is_integral_v<T> ? "integer" : "number");
    } else if constexpr (std::is_enum_v<T>) {
        return detail::enumSchema(enumNames(T{}));
    } else if constexpr (detail::is<T, std::optional>) {
        return schemaOf<typename T::value_type>();
    } else if constexpr (detail::is<T, std::vector>) {
        Json schema = detail::typeSchema("array");
        detail::addMember(schema, "items", schemaOf<typename T::value_type>());
        return schema;
    } else if constexpr (detail::is<T, std::map>) {
        Json schema = detail::typeSchema("object");
        detail::addMember(schema, "additionalProperties", schemaOf<typename T::mapped_type>());
        return schema;
    } else {
        Json schema = detail::typeSchema("object");
        T sample{};
        detail::forEachField(sample, [&]<class Member>(std::string_view name, Member&) {
            detail::addProperty(schema, name, schemaOf<Member>(), !detail::may_be_absent<Member>);
        });
        return schema;
    }
}

} // namespace slop
