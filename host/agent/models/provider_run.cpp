#include "agent/models/provider_run.h"

#include "agent/models/faults.h"
#include "platform/pool.h"

#include <QDateTime>
#include <QTimer>

namespace slop::agent {
namespace {

constexpr std::size_t max_requests_per_task = 100;
constexpr std::size_t max_response_bytes = 256 << 20;
/// Shorter keys are placeholders, such as local servers take, and would match ordinary text.
constexpr std::size_t least_secret_key_length = 12;
/// After the last event, the end of the response is worth a short wait: it leaves the connection reusable.
constexpr std::chrono::milliseconds response_end_grace{250};

/// A server with no key is probably local, where reading a long prompt takes minutes.
std::chrono::milliseconds silenceAllowed(const Endpoint& endpoint, bool streaming) {
    const auto seconds = endpoint.settings.options.find("timeout_s");
    if (seconds == endpoint.settings.options.end() || !seconds->is_number())
        return std::chrono::seconds(!streaming ? 20 : endpoint.key_variables.empty() ? 900 : 300);
    return std::chrono::milliseconds(static_cast<int>(std::clamp(seconds->get<double>(), 0.001, 86'400.0) * 1000));
}

payload::Fault configurationFault(std::string message) {
    return {.message = std::move(message), .kind = ProblemKind::Configuration};
}

} // namespace

void redact(std::string& text, const std::string& key) {
    if (key.size() >= least_secret_key_length)
        for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + key.size()))
            text.replace(at, key.size(), key.size(), '*');
}

ProviderRun::ProviderRun(platform::HttpClient& http, EndpointPtr endpoint, std::string key,
                         std::function<Start()> start, Listener listener)
    : http_(http), endpoint_(std::move(endpoint)), key_(std::move(key)), listener_(std::move(listener)) {
    platform::runOnPool(this, std::move(start), [this](Result<Start> started) {
        if (!started)
            return apply(started.error());
        stepper_ = std::move(started->stepper);
        apply(std::move(started->output));
    });
}

RunOutcome ProviderRun::takeOutcome() {
    closeTransfer();
    return std::move(outcome_);
}

void ProviderRun::apply(Result<payload::Output> stepped) {
    stepping_ = false;
    if (ended_)
        return;
    if (!stepped)
        return end(configurationFault(stepped.error().message));
    payload::Output& output = *stepped;
    if (output.usage)
        outcome_.usage = output.usage;
    if (output.context_window)
        outcome_.context_window = output.context_window;
    outcome_.may_truncate |= output.may_truncate;
    std::ranges::move(output.models, std::back_inserter(outcome_.models));
    if (!addParts(std::move(output.parts)))
        return;

    if (output.error)
        return end(std::move(output.error));
    if (output.request)
        return send(std::move(*output.request));
    if (output.wait_ms) {
        stepping_ = true;
        return QTimer::singleShot(std::max(*output.wait_ms, 0), this,
                                  [this] { stepOnPool([](Stepper& stepper) { return stepper.step({}); }); });
    }
    done_ = output.done;
    if (done_ && transfer_ && !transfer_end_)
        return QTimer::singleShot(response_end_grace, this, [this] { end(std::nullopt); });
    if (!done_ && !transfer_)
        return end(configurationFault("The plugin " + endpoint_->plugin->manifest.name + " asked for nothing."));
    feed();
}

bool ProviderRun::addParts(std::vector<Part> parts) {
    const QPointer<QObject> alive = this;
    for (Part& part : parts) {
        const bool streams = part.type == PartType::Text || part.type == PartType::Reasoning;
        Part* last = outcome_.parts.empty() ? nullptr : &outcome_.parts.back();
        if (streams && last && last->type == part.type && last->opaque.is_null()) {
            last->text += part.text;
            last->opaque = std::move(part.opaque);
        } else if (streams || part.type == PartType::ToolCall) {
            outcome_.parts.push_back(part);
        }
        if (const auto grew = listener_.grew; grew && streams && !part.text.empty())
            grew(part.text, part.type == PartType::Reasoning);
        if (!alive)
            return false;
    }
    return true;
}

void ProviderRun::send(payload::Request request) {
    closeTransfer();
    const std::string plugin = "The plugin " + endpoint_->plugin->manifest.name;
    if (platform::originOf(request.url) != endpoint_->origin)
        return end(
            configurationFault(plugin + " asked for " + request.url + ", which is not at the provider's `base_url`."));
    if (outcome_.transactions.size() == max_requests_per_task)
        return end(configurationFault(plugin + " asked for more than 100 requests."));
    if (request.body && !request.headers.contains("Content-Type"))
        request.headers.emplace("content-type", "application/json");
    outcome_.transactions.push_back({.at_ms = QDateTime::currentMSecsSinceEpoch(),
                                     .url = request.url,
                                     .headers = request.headers,
                                     .body = std::make_shared<const std::string>(request.body.value_or(""))});
    if (const payload::Description& described = endpoint_->description; !key_.empty())
        request.headers[described.key_header.value_or("authorization")] =
            described.key_prefix.value_or(described.key_header ? "" : "Bearer ") + key_;

    transfer_end_.reset();
    fed_bytes_ = 0;
    fed_end_ = false;
    const auto on_body = [this](std::string_view bytes) {
        if (outcome_.transactions.back().response.body.append(bytes).size() > max_response_bytes)
            return end(payload::Fault{"The response is longer than 256 MiB.", ProblemKind::Network, {}, false});
        scheduleFeed();
    };
    transfer_ = http_.stream(
        {.method = std::move(request.method),
         .url = std::move(request.url),
         .headers = std::move(request.headers),
         .body = std::move(request.body).value_or(""),
         .idle_timeout = silenceAllowed(*endpoint_, request.framing.has_value())},
        {.head = [this](const platform::HttpResponse& head) { outcome_.transactions.back().response = head; },
         .body = on_body,
         .ended = [this](Result<> result) { transfer_end_ = std::move(result), scheduleFeed(); }});
}

/// Waits for the rest of what the socket has delivered, so that one step takes it all.
void ProviderRun::scheduleFeed() {
    if (std::exchange(stepping_, true))
        return;
    platform::post(this, [this] {
        stepping_ = false;
        feed();
    });
}

void ProviderRun::feed() {
    if (ended_)
        return;
    if (done_)
        return !transfer_ || transfer_end_ ? end(std::nullopt) : void();
    const platform::HttpResponse& response = outcome_.transactions.back().response;
    const bool complete = transfer_end_ && *transfer_end_;
    if (fed_bytes_ < response.body.size() || complete != fed_end_) {
        fed_end_ = complete;
        return stepOnPool([status = response.status, complete,
                           bytes = response.body.substr(std::exchange(fed_bytes_, response.body.size()))](
                              Stepper& stepper) { return stepper.receive(status, bytes, complete); });
    }
    if (transfer_end_)
        end(unfinishedResponse());
}

void ProviderRun::stepOnPool(std::function<payload::Output(Stepper&)> step) {
    stepping_ = true;
    platform::runOnPool(
        this, [stepper = stepper_, step = std::move(step)] { return step(*stepper); },
        [this](Result<payload::Output> output) { apply(std::move(output)); });
}

/// The response is over, and the plugin has made nothing of it.
payload::Fault ProviderRun::unfinishedResponse() const {
    const platform::HttpResponse& response = outcome_.transactions.back().response;
    if (response.status / 100 == 3)
        return {"It redirects to " + response.header("location") + ", where the key may not follow."};
    if (response.status >= 400)
        return {response.body};
    if (!*transfer_end_) {
        const Error& error = transfer_end_->error();
        return {.message = error.message,
                .kind = error.code == ErrorCode::Invalid ? ProblemKind::Configuration : ProblemKind::Network,
                .retry = error.code == ErrorCode::Unavailable};
    }
    const std::string type = response.header("content-type");
    if (type.starts_with("text/html") || type.starts_with("application/json"))
        return {"Its answer is " + type + ", and not what this API sends.", ProblemKind::Configuration,
                response.status};
    return {"The stream ended before the reply was complete.", ProblemKind::Network};
}

void ProviderRun::closeTransfer() {
    if (std::exchange(transfer_, nullptr))
        outcome_.transactions.back().duration_ms =
            QDateTime::currentMSecsSinceEpoch() - outcome_.transactions.back().at_ms;
}

void ProviderRun::end(std::optional<payload::Fault> fault) {
    if (std::exchange(ended_, true))
        return;
    closeTransfer();
    if (fault) {
        redact(fault->message, key_);
        static const platform::HttpResponse none;
        outcome_.fault = classify(*fault, outcome_.transactions.empty() ? none : outcome_.transactions.back().response);
    }
    std::exchange(listener_.ended, {})();
}

} // namespace slop::agent
