// C++17 helpers over plugin.h. They need nlohmann/json and nothing else.
#pragma once

#include "plugin.h"

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace mslop {

using Json = nlohmann::json;

inline mslop_bytes toBytes(std::string_view text) {
    return {text.data(), text.size()};
}

inline std::string_view toView(mslop_bytes bytes) {
    return {bytes.data, bytes.size};
}

/// Bytes that are not UTF-8 become U+FFFD.
inline std::string dump(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline mslop_sink sinkInto(std::string& text) {
    return {sizeof(mslop_sink), &text,
            [](void* context, mslop_bytes bytes) { static_cast<std::string*>(context)->append(toView(bytes)); }};
}

/// Writes the text or JSON that `produce` returns. No exception crosses the ABI: it becomes MSLOP_ERROR.
template <class Produce>
mslop_status answer(const mslop_sink* sink, Produce produce) noexcept {
    try {
        if constexpr (std::is_same_v<decltype(produce()), Json>)
            sink->write(sink->context, toBytes(dump(produce())));
        else
            sink->write(sink->context, toBytes(produce()));
        return MSLOP_OK;
    } catch (const std::exception& error) {
        sink->write(sink->context, toBytes(error.what()));
        return MSLOP_ERROR;
    }
}

} // namespace mslop

/// Defines the entry point from the manifest's JSON, as a string literal, and a class such as mslop::Tools<makeTools>.
#define MSLOP_PLUGIN(manifest, Extensions)                                                                             \
    extern "C" const mslop_plugin* mslop_plugin_entry() {                                                              \
        static const mslop_plugin plugin{sizeof(mslop_plugin), MSLOP_ABI_VERSION,                                      \
                                         mslop::toBytes(MSLOP_MANIFEST_MARK manifest), Extensions::extension};         \
        return &plugin;                                                                                                \
    }
