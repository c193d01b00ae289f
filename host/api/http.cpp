#include "api/http.h"

#include <algorithm>

namespace slop::api {
namespace {

/// In the order of ErrorCode.
constexpr std::array status_of_error{400, 403, 404, 409, 413, 503, 500};

} // namespace

const std::map<int, std::string_view>& errorStatuses() {
    static const std::map<int, std::string_view> codes{
        {400, "invalid"},   {401, "unauthorized"},       {403, "forbidden"},
        {404, "not_found"}, {405, "method_not_allowed"}, {408, "timeout"},
        {409, "conflict"},  {413, "too_large"},          {431, "headers_too_large"},
        {500, "failed"},    {503, "unavailable"}};
    return codes;
}

int statusOf(ErrorCode code) {
    return status_of_error.at(static_cast<std::size_t>(code));
}

ErrorCode errorCodeOf(int status) {
    const auto* found = std::ranges::find(status_of_error, status == 401 ? 403 : status);
    return found == status_of_error.end() ? ErrorCode::Failed : static_cast<ErrorCode>(found - status_of_error.begin());
}

Json errorBody(int status, const std::string& message) {
    return {{"error", {{"code", errorStatuses().at(status)}, {"message", message}}}};
}

HttpResponse errorResponse(int status, const std::string& message) {
    return {status, dumpJson(errorBody(status, message)), status == 401 ? "WWW-Authenticate: Bearer\r\n" : ""};
}

HttpResponse errorResponse(const Error& error) {
    return errorResponse(statusOf(error.code), error.message);
}

} // namespace slop::api
