#pragma once

#include "gate/run.h"

class QHostAddress;

namespace slop::platform {
class HttpClient;
}

namespace slop::gate {

/// The URL exactly as it would be sent, all in ASCII. Throws Invalid for any but a plain http or https one.
std::string checkedUrl(const std::string& url);

/// A name must not lead to this machine unless it says so, and nothing may lead to a link-local address, where clouds
/// keep their credentials.
bool mayFetchFrom(const QString& host, const QHostAddress& address);

/// A page's words and links, without its markup.
std::string textOfHtml(const std::string& html);

std::unique_ptr<Run> fetchUrl(Warrant warrant, platform::HttpClient& http, RunListener listener);

} // namespace slop::gate
