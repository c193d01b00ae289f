// Tools written as C++17 functions on JSON values. A thrown exception becomes the error that the model sees.
#pragma once

#include "plugin.hpp"
#include "tools.h"

#include <vector>

namespace mslop {

class Host {
public:
    explicit Host(const mslop_host& host) : host_(host) {}

    /// The service's answer as raw bytes. Throws its error.
    std::string bytes(std::string_view service, const Json& arguments) const {
        std::string answer;
        const mslop_sink sink = sinkInto(answer);
        if (host_.call(host_.context, toBytes(service), toBytes(dump(arguments)), &sink) != MSLOP_OK)
            throw std::runtime_error(answer);
        return answer;
    }
    Json call(std::string_view service, const Json& arguments) const { return Json::parse(bytes(service, arguments)); }
    bool cancelled() const { return host_.cancelled(host_.context) != 0; }

private:
    const mslop_host& host_;
};

/// A tool with `read` is read-only; one with `plan` is mutating.
struct Tool {
    std::string name;
    std::string description;
    Json input_schema;
    std::string (*read)(const Json& arguments, const Host& host) = nullptr;
    Json (*plan)(const Json& arguments, const Host& host) = nullptr;
    std::string (*invoke)(const Json& arguments, const Host& host) = nullptr;
    std::vector<std::string> aliases{};
    /// The tool is offered only where this program is on PATH.
    std::string needs_program{};
};

/// The MSLOP_TOOLS extension for the tools that `make` returns, for MSLOP_PLUGIN.
template <std::vector<Tool> (*make)()>
class Tools {
public:
    static const void* extension(const char* id) {
        static const mslop_tools table{sizeof(mslop_tools), list, run<&Tool::read>, run<&Tool::plan>,
                                       run<&Tool::invoke>};
        return std::string_view(id) == MSLOP_TOOLS ? &table : nullptr;
    }

private:
    static const std::vector<Tool>& tools() {
        static const std::vector<Tool> all = make();
        return all;
    }

    static mslop_status list(const mslop_sink* sink) {
        return answer(sink, [] {
            Json all = Json::array();
            for (const Tool& tool : tools()) {
                all.push_back({{"name", tool.name},
                               {"description", tool.description},
                               {"input_schema", tool.input_schema},
                               {"read_only", tool.read != nullptr},
                               {"aliases", tool.aliases}});
                if (!tool.needs_program.empty())
                    all.back()["needs_program"] = tool.needs_program;
            }
            return all;
        });
    }

    template <auto step>
    static mslop_status run(mslop_bytes name, mslop_bytes arguments, const mslop_host* host, const mslop_sink* sink) {
        return answer(sink, [&] {
            for (const Tool& tool : tools())
                if (tool.name == toView(name) && tool.*step)
                    return (tool.*step)(Json::parse(toView(arguments)), Host(*host));
            throw std::runtime_error("This plugin has no such tool: " + std::string(toView(name)));
        });
    }
};

} // namespace mslop
