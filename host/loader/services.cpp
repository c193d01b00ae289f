#include "loader/services.h"

namespace slop::loader {
namespace {

std::map<std::string_view, Service::Function>& services() {
    static std::map<std::string_view, Service::Function> all;
    return all;
}

const Service budget_service{"call.budget",
                             [](const Json&, CallScope& scope) { return dumpJson({{"bytes", scope.result_budget}}); }};

} // namespace

Service::Service(std::string_view name, Function function) {
    services().emplace(name, function);
}

Result<std::string> callService(std::string_view name, std::string_view arguments, CallScope& scope) {
    const auto found = services().find(name);
    if (found == services().end())
        return Error{ErrorCode::NotFound, "The host has no service named " + std::string(name) + "."};
    return attempt([&] { return found->second(*parseJson(arguments), scope); });
}

} // namespace slop::loader
