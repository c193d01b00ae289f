#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

/// Inside a struct: lists the members that make its JSON form and its schema, under the same names.
/// In input, an optional, a bool, a list, a map or a Json may be left out; every other member is required.
#define SLOP_FIELDS(...)                                                                                               \
    static constexpr std::string_view field_names = #__VA_ARGS__;                                                      \
    auto fields() {                                                                                                    \
        return std::tie(__VA_ARGS__);                                                                                  \
    }                                                                                                                  \
    auto fields() const {                                                                                              \
        return std::tie(__VA_ARGS__);                                                                                  \
    }

/// After an enum whose values count from zero: their JSON spellings, in order.
#define SLOP_ENUM(Type, ...)                                                                                           \
    constexpr auto enumNames(Type) {                                                                                   \
        return std::to_array<std::string_view>({__VA_ARGS__});                                                         \
    }

namespace slop {

using Json = nlohmann::json;

template <class Enum>
constexpr std::string_view nameOf(Enum value) {
    return enumNames(value).at(static_cast<std::size_t>(value));
}

} // namespace slop
