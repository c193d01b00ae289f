#pragma once

#include "api/http.h"
#include "protocol/command.h"

namespace slop::api {

/// Says who is calling, and keeps out web pages that the user did not name.
class Guard {
public:
    /// Throws a Failure for an origin that is not a scheme and a host.
    Guard(std::string approver_token, const std::vector<std::string>& allowed_origins);

    const std::string& token() const { return token_; }
    bool hasApprover() const { return !approver_token_.empty(); }
    const std::vector<std::string>& allowedOrigins() const { return allowed_origins_; }

    /// Forbidden for a foreign Host, which is how DNS rebinding looks, or a foreign Origin.
    Result<> checkSource(const HttpRequest& request) const;

    std::optional<Principal> holderOf(std::string_view token) const;
    std::optional<Principal> senderOf(const HttpRequest& request) const;

private:
    std::string token_;
    std::string approver_token_;
    std::vector<std::string> allowed_origins_;
};

} // namespace slop::api
