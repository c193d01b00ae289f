#pragma once

#include "protocol/bus.h"

namespace slop::api {

/// The one route that needs no token.
constexpr std::string_view open_path = "/status";

/// OpenAPI 3.1 for these routes.
Json openApiDocument(const std::vector<const Route*>& routes, const std::string& url);

} // namespace slop::api
