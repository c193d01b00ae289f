#include "loader/plugin.h"
#include "platform/library.h"

#include <cstring>
#include <manual_slop/provider.h>
#include <manual_slop/tools.h>

namespace slop::loader {
namespace {

mslop_bytes toBytes(std::string_view text) {
    return {text.data(), text.size()};
}

std::string_view toView(mslop_bytes bytes) {
    return {bytes.data, bytes.size};
}

/// The plugin's struct as this release knows it; what an older plugin lacks is zero.
template <class Struct>
Struct copySized(const void* theirs) {
    Struct ours{};
    if (theirs)
        std::memcpy(&ours, theirs, std::min<std::size_t>(sizeof ours, *static_cast<const std::uint32_t*>(theirs)));
    return ours;
}

template <class Call>
Result<std::string> collect(Call call) {
    std::string text;
    const mslop_sink sink{sizeof sink, &text, [](void* context, mslop_bytes bytes) {
                              static_cast<std::string*>(context)->append(toView(bytes));
                          }};
    if (call(&sink) != MSLOP_OK)
        return Error{ErrorCode::Failed, std::move(text)};
    return text;
}

mslop_host hostFor(CallScope& scope) {
    return {sizeof(mslop_host), &scope,
            [](void* context, mslop_bytes service, mslop_bytes arguments, const mslop_sink* sink) -> mslop_status {
                const auto answer = callService(toView(service), toView(arguments), *static_cast<CallScope*>(context));
                sink->write(sink->context, toBytes(answer ? *answer : answer.error().message));
                return answer ? MSLOP_OK : MSLOP_ERROR;
            },
            [](void* context) -> std::int32_t { return static_cast<CallScope*>(context)->cancelled; }};
}

class LocalExchange : public Exchange {
public:
    LocalExchange(const mslop_provider& table, mslop_exchange* state) : table_(table), state_(state, table.close) {}

    Result<std::string> step(std::string_view input) override {
        return collect([&](const mslop_sink* sink) { return table_.step(state_.get(), toBytes(input), sink); });
    }

private:
    mslop_provider table_;
    std::unique_ptr<mslop_exchange, void (*)(mslop_exchange*)> state_;
};

class LocalPlugin : public Plugin {
public:
    explicit LocalPlugin(const mslop_plugin& entry)
        : tools_(copySized<mslop_tools>(entry.extension(MSLOP_TOOLS))),
          provider_(copySized<mslop_provider>(entry.extension(MSLOP_PROVIDER))) {
        manifest = *fromJsonText<Manifest>(toView(entry.manifest));
        if (tools_.list)
            tools = *fromJsonText<std::vector<ToolDeclaration>>(*collect(tools_.list));
        if (provider_.struct_size == 0)
            return;
        if (!provider_.describe || !provider_.open || !provider_.step || !provider_.close)
            throw Failure(ErrorCode::Invalid, "Its provider lacks one of describe, open, step and close.");
        provider = *parseJson(*collect(provider_.describe));
    }

    Result<std::string> callTool(ToolStep step, std::string_view tool, std::string_view arguments,
                                 CallScope& scope) const override {
        const auto function = std::array{tools_.read, tools_.plan, tools_.invoke}.at(static_cast<std::size_t>(step));
        if (!function)
            return Error{ErrorCode::Failed, "The plugin " + manifest.name + " lacks a function that this tool needs."};
        const mslop_host host = hostFor(scope);
        return collect(
            [&](const mslop_sink* sink) { return function(toBytes(tool), toBytes(arguments), &host, sink); });
    }

    Result<std::unique_ptr<Exchange>> openExchange() const override {
        mslop_exchange* state = provider_.open ? provider_.open() : nullptr;
        if (!state)
            return Error{ErrorCode::Failed, "The plugin " + manifest.name + " could not start a request."};
        return std::unique_ptr<Exchange>(std::make_unique<LocalExchange>(provider_, state));
    }

private:
    mslop_tools tools_;
    mslop_provider provider_;
};

} // namespace

Result<std::shared_ptr<const Plugin>> loadInProcess(const fs::path& library) {
    return attempt([&]() -> std::shared_ptr<const Plugin> {
        const auto entry_point =
            reinterpret_cast<decltype(&mslop_plugin_entry)>(*platform::loadFunction(library, "mslop_plugin_entry"));
        const auto entry = copySized<mslop_plugin>(entry_point());
        if (entry.abi_version != MSLOP_ABI_VERSION)
            throw Failure(ErrorCode::Invalid, "It was built for plugin ABI " + std::to_string(entry.abi_version) +
                                                  ", and this release loads ABI " + std::to_string(MSLOP_ABI_VERSION) +
                                                  ". Rebuild it against this release's SDK.");
        if (!entry.extension)
            throw Failure(ErrorCode::Invalid, "Its entry point has no extension function.");
        return std::make_shared<LocalPlugin>(entry);
    });
}

} // namespace slop::loader
