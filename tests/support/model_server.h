#pragma once

#include "protocol/fields.h"

#include <QPointer>
#include <QTcpServer>
#include <QTcpSocket>
#include <functional>

namespace slop::test {

struct HttpExchange {
    std::string method;
    std::string path;
    /// The names are in lower case.
    std::map<std::string, std::string> headers;
    std::string body;
    QPointer<QTcpSocket> socket;

    /// Does nothing once the client has hung up.
    void write(std::string_view bytes) const;
    /// `extra_headers` is whole lines.
    void respond(int status, std::string_view content, const std::string& extra_headers = {}) const;
};

/// A web server on loopback, run by the test's event loop.
class HttpServer : public QObject {
public:
    explicit HttpServer(std::function<void(const HttpExchange&)> handler);
    ~HttpServer() override;
    std::string url() const;

    int connections = 0;
    int open_connections = 0;

private:
    void accept(QTcpSocket* socket);

    std::function<void(const HttpExchange&)> handler_;
    QTcpServer listener_;
};

enum class Dialect { Chat, Anthropic, Responses, Gemini, DeepSeek };
SLOP_ENUM(Dialect, "chat", "anthropic", "responses", "gemini", "deepseek")
constexpr std::array all_dialects{Dialect::Chat, Dialect::Anthropic, Dialect::Responses, Dialect::Gemini,
                                  Dialect::DeepSeek};

struct ModelCall {
    std::string name;
    /// A string is sent as it is, where the dialect can carry malformed arguments.
    Json arguments;
};

/// What the scripted model does with one request.
struct ModelAnswer {
    std::string text;
    std::vector<ModelCall> calls;
    /// With an error, `text` is its message.
    int status = 200;
    std::optional<int> retry_after_s;
    /// The stream ends after the content, without its terminal event.
    bool cut = false;
    /// The reply stops at the output limit.
    bool truncated = false;
    /// The content is sent, and the stream's end waits for ModelServer::release().
    bool held = false;
};

struct ModelQuestion {
    std::string raw;
    Json body;
    std::map<std::string, std::string> headers;
    std::string system;
    /// The names offered.
    std::vector<std::string> tools;
    /// The text of each message of the user's.
    std::vector<std::string> user_texts;
    /// Every tool result in the history.
    std::vector<std::string> results;
    /// The model's replies in the history.
    int step = 0;
};

using ModelScript = std::function<ModelAnswer(const ModelQuestion&)>;

/// These answers in order, then "done".
ModelScript inOrder(std::vector<ModelAnswer> answers = {});
ModelAnswer callTool(std::string name, Json arguments = Json::object());

/// A scripted model on loopback, which refuses the histories that the real services refuse.
/// Every reply uses 100 uncached, 900 cached and 50 output tokens. Child processes that inherit the environment can use
/// it too, while the test's event loop runs.
class ModelServer : public QObject {
public:
    static constexpr auto model = "test/scripted";
    static constexpr auto key_variable = "SLOP_TEST_MODEL_KEY";
    static constexpr auto key = "test-key-5c1e9a70";
    /// For config.toml: makes every reply cost $0.29.
    static constexpr auto prices = "[prices.\"test/scripted\"]\ninput = 1000.0\noutput = 2000.0\ncache_read = 100.0\n";

    explicit ModelServer(ModelScript script = inOrder(), Dialect dialect = Dialect::Chat);

    /// The config.toml that selects it. It ends inside the provider's table.
    std::string config() const;
    std::string baseUrl() const;
    /// The held replies whose clients still wait.
    int held() const;
    void release();

    ModelScript script;
    std::vector<ModelQuestion> requests;
    /// Why requests were answered with 400 or 401 instead of by the script.
    std::vector<std::string> refusals;

private:
    void answer(const HttpExchange& exchange);

    Dialect dialect_;
    std::vector<std::pair<HttpExchange, std::string>> held_;
    HttpServer http_;
};

/// Throws where the real service would refuse the request.
ModelQuestion readQuestion(Dialect dialect, const std::string& raw);
/// What binds a thinking block to the system prompt, the tools and this many messages before it.
std::string prefixSignature(const Json& body, std::size_t messages);
/// The reply's stream: the content, and the end.
std::pair<std::string, std::string> writeAnswer(Dialect dialect, const ModelQuestion& question,
                                                const ModelAnswer& answer);

} // namespace slop::test
