#pragma once

#include "agent/models/stepper.h"
#include "platform/http_client.h"

namespace slop::agent {

/// One HTTP request of a run, as it is logged.
struct Transaction {
    std::int64_t at_ms = 0;
    std::int64_t duration_ms = 0;
    std::string url;
    /// Without the key's.
    platform::HttpHeaders headers;
    std::shared_ptr<const std::string> body;
    platform::HttpResponse response;
};

/// What a run has yielded so far.
struct RunOutcome {
    std::vector<Part> parts;
    std::optional<Usage> usage;
    std::vector<ModelInfo> models;
    bool may_truncate = false;
    std::optional<std::int64_t> context_window;
    /// Classified.
    std::optional<payload::Fault> fault;
    std::vector<Transaction> transactions;
};

/// Overwrites every copy of the key, keeping the length.
void redact(std::string& text, const std::string& key);

/// One attempt at one task: makes the requests that a plugin asks for, and steps it on the pool with what arrives.
/// Destroying it aborts the request.
class ProviderRun : public QObject {
public:
    struct Start {
        std::shared_ptr<Stepper> stepper;
        payload::Output output;
    };
    /// Both may destroy the run.
    struct Listener {
        std::function<void(const std::string& text, bool reasoning)> grew;
        std::function<void()> ended;
    };

    /// `start` takes the first step, on the pool.
    ProviderRun(platform::HttpClient& http, EndpointPtr endpoint, std::string key, std::function<Start()> start,
                Listener listener);

    RunOutcome takeOutcome();

private:
    void apply(Result<payload::Output> stepped);
    /// False if a listener destroyed the run.
    bool addParts(std::vector<Part> parts);
    void send(payload::Request request);
    void scheduleFeed();
    void feed();
    void stepOnPool(std::function<payload::Output(Stepper&)> step);
    payload::Fault unfinishedResponse() const;
    void closeTransfer();
    void end(std::optional<payload::Fault> fault);

    platform::HttpClient& http_;
    EndpointPtr endpoint_;
    std::string key_;
    Listener listener_;
    std::shared_ptr<Stepper> stepper_;
    RunOutcome outcome_;

    std::unique_ptr<QObject> transfer_;
    std::optional<Result<>> transfer_end_;
    /// How much of the response the plugin has been given.
    std::size_t fed_bytes_ = 0;
    bool fed_end_ = false;
    bool stepping_ = true;
    bool done_ = false;
    bool ended_ = false;
};

} // namespace slop::agent
