#pragma once

#include <algorithm>
#include <any>
#include <atomic>
#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#ifdef QT_CORE_LIB
#include <QtCore>
#endif
#ifdef QT_WIDGETS_LIB
#include <QtWidgets>
#endif

// Instantiates the common parts of the JSON library once, in the precompiled header.
inline std::string precompileJson(const std::string& text) {
    nlohmann::json value = nlohmann::json::parse(text);
    value["list"].push_back({{"text", value.value("text", text)}, {"number", 1}});
    return value.at("list").dump();
}
