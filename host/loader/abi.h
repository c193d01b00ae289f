#pragma once

#include "protocol/result.h"

#include <filesystem>
#include <manual_slop/provider.h>
#include <manual_slop/tools.h>
#include <memory>
#include <string_view>

// The host's side of the C ABI. The plugin runner compiles it too, so it uses no Qt.
namespace slop::loader {

enum class ToolStep { Read, Plan, Invoke };

/// One task of a provider. One thread at a time.
class Exchange {
public:
    virtual ~Exchange() = default;
    virtual Result<std::string> step(std::string_view input) = 0;
};

/// What a plugin says of itself, as JSON text.
struct Description {
    std::string manifest;
    std::string tools = "[]";
    std::string provider = "null";
    std::string agent = "null";
};

struct HostCalls {
    std::function<Result<std::string>(std::string_view service, std::string_view arguments)> service;
    std::function<bool()> cancelled;
};

class Library {
public:
    /// Loads it into this process for good. Throws a Failure that says why it is no plugin for this release.
    explicit Library(const std::filesystem::path& file);

    const Description& description() const { return description_; }
    Result<std::string> callTool(ToolStep step, std::string_view tool, std::string_view arguments,
                                 HostCalls calls) const;
    Result<std::unique_ptr<Exchange>> openExchange() const;

private:
    mslop_tools tools_{};
    mslop_provider provider_{};
    Description description_;
};

} // namespace slop::loader
