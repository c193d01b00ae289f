#include "api/guard.h"

#include "platform/hash.h"

#include <QByteArray>
#include <QUrl>
#include <algorithm>

namespace slop::api {
namespace {

/// Its time does not depend on where the two differ.
bool sameSecret(std::string_view given, std::string_view secret) {
    if (secret.empty() || given.size() != secret.size())
        return false;
    unsigned difference = 0;
    for (std::size_t at = 0; at < secret.size(); ++at)
        difference |= static_cast<unsigned char>(given[at] ^ secret[at]);
    return difference == 0;
}

bool startsWithAnyCase(std::string_view text, std::string_view start) {
    return text.size() >= start.size() && qstrnicmp(text.data(), start.data(), start.size()) == 0;
}

/// Any port will do, since a tunnel may have changed it.
bool namesLoopback(std::string_view host) {
    return std::ranges::any_of(std::array<std::string_view, 3>{"127.0.0.1", "localhost", "[::1]"}, [&](auto name) {
        if (!startsWithAnyCase(host, name))
            return false;
        const std::string_view port = host.substr(name.size());
        return port.empty() || (port[0] == ':' && port.find_first_not_of("0123456789", 1) == std::string_view::npos);
    });
}

/// As a browser writes it: lower case, with no path and no default port.
std::string canonicalOrigin(const std::string& text) {
    QUrl url(QString::fromStdString(text), QUrl::StrictMode);
    if (!url.isValid() || url.scheme().isEmpty() || url.host().isEmpty())
        throw Failure(ErrorCode::Invalid,
                      "--allow-origin takes an origin such as http://localhost:5173, not \"" + text + "\".");
    if ((url.scheme() == "http" && url.port() == 80) || (url.scheme() == "https" && url.port() == 443))
        url.setPort(-1);
    return url.toEncoded(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment)
        .toStdString();
}

} // namespace

Guard::Guard(std::string approver_token, const std::vector<std::string>& allowed_origins)
    : token_(platform::randomHex(32)), approver_token_(std::move(approver_token)) {
    std::ranges::transform(allowed_origins, std::back_inserter(allowed_origins_), canonicalOrigin);
}

Result<> Guard::checkSource(const HttpRequest& request) const {
    if (!namesLoopback(request.host))
        return Error{ErrorCode::Forbidden, "The Host header must name 127.0.0.1 or localhost."};
    // WebSocket libraries send the server's own origin, where no page lives.
    if (request.origin && *request.origin != "http://" + request.host &&
        std::ranges::find(allowed_origins_, *request.origin) == allowed_origins_.end())
        return Error{ErrorCode::Forbidden, "This Origin is not admitted. Name it with --allow-origin at launch."};
    return {};
}

std::optional<Principal> Guard::holderOf(std::string_view token) const {
    if (sameSecret(token, token_))
        return Principal::Ordinary;
    return sameSecret(token, approver_token_) ? std::optional(Principal::Approver) : std::nullopt;
}

std::optional<Principal> Guard::senderOf(const HttpRequest& request) const {
    constexpr std::string_view scheme = "Bearer ";
    const std::string_view header = request.authorization;
    if (!startsWithAnyCase(header, scheme))
        return std::nullopt;
    return holderOf(header.substr(std::min(header.find_first_not_of(' ', scheme.size()), header.size())));
}

} // namespace slop::api
