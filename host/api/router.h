#pragma once

#include "api/http.h"
#include "protocol/bus.h"

#include <unordered_map>

namespace slop::api {

/// While a command's handler runs for an HTTP request: an object that is destroyed when that client goes away.
/// Null at any other time.
QObject* callingClient();

/// The names between braces in a route's path.
std::vector<std::string> placeholdersOf(std::string_view path);

/// Turns HTTP requests into the bus's commands.
class Router {
public:
    explicit Router(Bus& bus) : bus_(bus) {}

    /// Why the request cannot be served, as far as its head tells.
    std::optional<HttpResponse> screen(const HttpRequest& request, Principal principal);
    void serve(HttpRequest request, Principal principal, QObject* client, Respond respond);

private:
    struct Entry {
        const Route* route;
        std::vector<std::string_view> segments;
        /// Of the request's fields, by name; made on first use.
        std::optional<Json> schemas;
    };

    /// Throws a Failure for an unknown path. Null if the path takes other methods, which are put in `allowed`.
    Entry* find(const HttpRequest& request, std::string& allowed);
    void refresh();
    void invoke(const HttpRequest& request, Result<Json> body, Principal principal, QObject* client, Respond respond);

    Bus& bus_;
    int version_ = -1;
    /// By their number of segments; literal segments come before placeholders.
    std::unordered_map<std::size_t, std::vector<Entry>> entries_;
};

} // namespace slop::api
