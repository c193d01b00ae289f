#pragma once

#include "common/values.h"

#include <manual_slop/provider.hpp>
#include <memory>

namespace providers {

/// One task in a wire format whose request is a JSON object with the history as a list, and whose reply is a stream of
/// JSON events. The history comes last in the body, so each request begins with the bytes of the one before, and only
/// new messages are encoded.
class Dialect {
public:
    virtual ~Dialect() = default;
    Json step(Json input);

protected:
    struct Target {
        /// After the base URL.
        std::string path;
        /// The body's member that holds the history.
        std::string history;
        /// The body's other members.
        Json settings;
    };

    virtual Target target() const = 0;
    virtual Json headers() const { return Json::object(); }
    /// Calls addItem() for whatever precedes the first message.
    virtual void encodeStart() {}
    /// Calls addItem() for each item that stands for the message.
    virtual void encode(const Json& message) = 0;

    /// Forgets the previous reply.
    virtual void beginReply() = 0;
    virtual void readEvent(const Json& event) = 0;
    /// The stream ended, or said [DONE], and nothing has called finish().
    virtual void endStream() {}
    /// Adds what only this service can tell about an error.
    virtual void refineError(const Json& /*reported*/, Json& /*error*/) const {}

    virtual std::string modelsPath() const { return "/models"; }
    /// Calls addModel() for each, and answers the path of the next page, if there is one.
    virtual std::string readModels(const Json& page);
    /// The answer to ask().
    virtual void readAnswer(const Json& /*answer*/) {}

    const Json& task() const { return task_; }
    const std::string& model() const { return text(task_, "model"); }
    const std::string& effort() const { return text(task_, "effort"); }
    const Json& options() const { return field(task_, "options"); }

    void addItem(std::string_view json);
    /// `type` is "text" or "reasoning". Opaque data ends the part.
    void say(const char* type, std::string_view more, Json opaque = {});
    void call(const std::string& id, const std::string& name, const std::string& arguments, Json opaque = {});
    /// The counts so far. `input` includes the cached tokens.
    void countTokens(std::int64_t input, std::int64_t cache_read, std::int64_t cache_write, std::int64_t output);
    void addModel(const std::string& id, std::int64_t context_window, std::int64_t max_output_tokens);
    /// Sends the last request again with one more member, for the rest of the same reply.
    void requestRest(const std::string& key, const Json& value);
    /// A side question to the server, whose failure is no error.
    void ask(const std::string& url);
    void finish();
    void fail(const char* kind, const std::string& message, bool retry = false);
    void failTruncated();
    void failRefused(const std::string& reason);
    /// From an error object of the service's.
    void failAsReported(const Json& reported, int status = 0);

    /// The answer to the present step.
    Json output;

private:
    enum class Awaiting { Nothing, Reply, Models, Answer };

    void requestReply(const Json& messages);
    void post(std::size_t keep, std::string added);
    void get(const std::string& url, Awaiting what);
    void receive(const Json& response);
    Json parseEvent(const std::string& data);

    Json task_;
    std::string url_;
    /// What the next body adds to the `kept_` bytes of the previous one.
    std::string added_;
    std::size_t kept_ = 0;
    bool has_items_ = false;
    /// The escape of a character's first half, whose second is in the next event.
    std::string high_surrogate_;
    Awaiting awaiting_ = Awaiting::Nothing;
};

/// The description of a provider made of Dialects: `own`, with the options that they all have.
Json describeDialect(const char* own);

/// The Exchange for mslop::Provider. `choose` makes the dialect for a task.
template <const char* const& description, std::unique_ptr<Dialect> (*choose)(const Json& task)>
class DialectExchange {
public:
    static Json describe() { return describeDialect(description); }

    Json step(Json input) {
        if (!dialect_)
            dialect_ = choose(field(input, "task"));
        return dialect_->step(std::move(input));
    }

private:
    std::unique_ptr<Dialect> dialect_;
};

template <class Only>
std::unique_ptr<Dialect> always(const Json& /*task*/) {
    return std::make_unique<Only>();
}

} // namespace providers
