#include "loader/abi.h"

#include "platform/library.h"

#include <array>
#include <cstring>
#include <manual_slop/agent.h>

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

mslop_host hostFor(HostCalls& calls) {
    return {sizeof(mslop_host), &calls,
            [](void* context, mslop_bytes service, mslop_bytes arguments, const mslop_sink* sink) -> mslop_status {
                const auto answer = static_cast<HostCalls*>(context)->service(toView(service), toView(arguments));
                sink->write(sink->context, toBytes(answer ? *answer : answer.error().message));
                return answer ? MSLOP_OK : MSLOP_ERROR;
            },
            [](void* context) -> std::int32_t { return static_cast<HostCalls*>(context)->cancelled(); }};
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

} // namespace

Library::Library(const std::filesystem::path& file) {
    const auto entry_point =
        reinterpret_cast<decltype(&mslop_plugin_entry)>(*platform::loadFunction(file, "mslop_plugin_entry"));
    const auto entry = copySized<mslop_plugin>(entry_point());
    if (entry.abi_version != MSLOP_ABI_VERSION)
        throw Failure(ErrorCode::Invalid, "It was built for plugin ABI " + std::to_string(entry.abi_version) +
                                              ", and this release loads ABI " + std::to_string(MSLOP_ABI_VERSION) +
                                              ". Rebuild it against this release's SDK.");
    const std::string_view mark = MSLOP_MANIFEST_MARK;
    if (!entry.extension || !toView(entry.manifest).starts_with(mark))
        throw Failure(ErrorCode::Invalid, "Its entry point lacks an extension function or a marked manifest.");
    description_.manifest = toView(entry.manifest).substr(mark.size());

    tools_ = copySized<mslop_tools>(entry.extension(MSLOP_TOOLS));
    if (tools_.list)
        description_.tools = *collect(tools_.list);
    if (const auto agent = copySized<mslop_agent>(entry.extension(MSLOP_AGENT)); agent.describe)
        description_.agent = *collect(agent.describe);
    provider_ = copySized<mslop_provider>(entry.extension(MSLOP_PROVIDER));
    if (provider_.struct_size == 0)
        return;
    if (!provider_.describe || !provider_.open || !provider_.step || !provider_.close)
        throw Failure(ErrorCode::Invalid, "Its provider lacks one of describe, open, step and close.");
    description_.provider = *collect(provider_.describe);
}

Result<std::string> Library::callTool(ToolStep step, std::string_view tool, std::string_view arguments,
                                      HostCalls calls) const {
    const auto function = std::array{tools_.read, tools_.plan, tools_.invoke}.at(static_cast<std::size_t>(step));
    if (!function)
        return Error{ErrorCode::Failed, "The plugin lacks a function that this tool needs."};
    const mslop_host host = hostFor(calls);
    return collect([&](const mslop_sink* sink) { return function(toBytes(tool), toBytes(arguments), &host, sink); });
}

Result<std::unique_ptr<Exchange>> Library::openExchange() const {
    mslop_exchange* state = provider_.open ? provider_.open() : nullptr;
    if (!state)
        return Error{ErrorCode::Failed, "The plugin could not start a request."};
    return std::unique_ptr<Exchange>(std::make_unique<LocalExchange>(provider_, state));
}

} // namespace slop::loader
