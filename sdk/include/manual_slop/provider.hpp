// A provider written as a C++17 class on JSON values.
#pragma once

#include "plugin.hpp"
#include "provider.h"

namespace mslop {

/// The MSLOP_PROVIDER extension, for MSLOP_PLUGIN. One Exchange is constructed for each task, and has
/// `static Json describe()` and `Json step(Json input)`.
template <class Exchange>
class Provider {
public:
    static const void* extension(const char* id) {
        static const mslop_provider table{sizeof(mslop_provider), describe, open, step, close};
        return std::string_view(id) == MSLOP_PROVIDER ? &table : nullptr;
    }

private:
    static mslop_status describe(const mslop_sink* sink) { return answer(sink, Exchange::describe); }

    static mslop_exchange* open() {
        try {
            return reinterpret_cast<mslop_exchange*>(new Exchange());
        } catch (const std::exception&) {
            return nullptr;
        }
    }

    static mslop_status step(mslop_exchange* exchange, mslop_bytes input, const mslop_sink* sink) {
        return answer(sink, [&] { return reinterpret_cast<Exchange*>(exchange)->step(Json::parse(toView(input))); });
    }

    static void close(mslop_exchange* exchange) { delete reinterpret_cast<Exchange*>(exchange); }
};

} // namespace mslop
