#include "support/model_server.h"

#include "protocol/json.h"

#include <algorithm>

namespace slop::test {
namespace {

std::string httpChunk(const std::string& bytes) {
    return bytes.empty() ? "" : QByteArray::number(std::ssize(bytes), 16).toStdString() + "\r\n" + bytes + "\r\n";
}

/// Takes a whole request off the front, if there is one.
std::optional<HttpExchange> takeRequest(QByteArray& unread) {
    const qsizetype head_end = unread.indexOf("\r\n\r\n");
    if (head_end < 0)
        return std::nullopt;
    QByteArrayList lines = unread.left(head_end).split('\n');
    const QByteArrayList words = lines.takeFirst().split(' ');
    HttpExchange exchange{words.value(0).toStdString(), words.value(1).toStdString()};
    for (const QByteArray& line : lines)
        exchange.headers[line.left(line.indexOf(':')).toLower().toStdString()] =
            line.mid(line.indexOf(':') + 1).trimmed().toStdString();
    const qsizetype length =
        exchange.headers.contains("content-length") ? std::stoll(exchange.headers["content-length"]) : 0;
    if (unread.size() < head_end + 4 + length)
        return std::nullopt;
    exchange.body = unread.mid(head_end + 4, length).toStdString();
    unread.remove(0, head_end + 4 + length);
    return exchange;
}

void respondWithError(const HttpExchange& exchange, int status, const std::string& message,
                      const std::string& headers = {}) {
    exchange.respond(status, dumpJson({{"error", {{"code", status}, {"message", message}}}}), headers);
}

} // namespace

void HttpExchange::write(std::string_view bytes) const {
    if (socket)
        socket->write(bytes.data(), std::ssize(bytes));
}

void HttpExchange::respond(int status, std::string_view content, const std::string& extra_headers) const {
    write("HTTP/1.1 " + std::to_string(status) + " Scripted\r\n" + extra_headers +
          "Content-Length: " + std::to_string(content.size()) + "\r\n\r\n" + std::string(content));
}

HttpServer::HttpServer(std::function<void(const HttpExchange&)> handler) : handler_(std::move(handler)) {
    listener_.setListenBacklogSize(256);
    if (!listener_.listen(QHostAddress::LocalHost))
        throw std::runtime_error("Cannot listen on loopback.");
    connect(&listener_, &QTcpServer::newConnection, this, [this] {
        while (QTcpSocket* socket = listener_.nextPendingConnection())
            accept(socket);
    });
}

HttpServer::~HttpServer() {
    for (QObject* socket : listener_.children())
        socket->disconnect(this);
}

std::string HttpServer::url() const {
    return "http://127.0.0.1:" + std::to_string(listener_.serverPort());
}

void HttpServer::accept(QTcpSocket* socket) {
    ++connections;
    ++open_connections;
    socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    connect(socket, &QTcpSocket::disconnected, this, [this, socket] { --open_connections, socket->deleteLater(); });
    connect(socket, &QTcpSocket::readyRead, this, [this, socket, unread = QByteArray()]() mutable {
        unread += socket->readAll();
        while (std::optional<HttpExchange> exchange = takeRequest(unread)) {
            exchange->socket = socket;
            handler_(*exchange);
        }
    });
}

ModelScript inOrder(std::vector<ModelAnswer> answers) {
    return [answers = std::move(answers), next = std::size_t{0}](const ModelQuestion&) mutable {
        return next < answers.size() ? answers[next++] : ModelAnswer{"done"};
    };
}

ModelAnswer callTool(std::string name, Json arguments) {
    return {.calls = {{std::move(name), std::move(arguments)}}};
}

ModelServer::ModelServer(ModelScript answers, Dialect dialect)
    : script(std::move(answers)), dialect_(dialect), http_([this](const HttpExchange& exchange) { answer(exchange); }) {
    if (qgetenv(key_variable) != key)
        qputenv(key_variable, key);
}

std::string ModelServer::baseUrl() const {
    return http_.url() + (dialect_ == Dialect::Chat || dialect_ == Dialect::Responses ? "/v1" : "");
}

std::string ModelServer::config() const {
    const std::string name(nameOf(dialect_));
    const std::string plugin = baseUrl().ends_with("/v1") ? "\"openai\"\napi = \"" + name + "\"" : "\"" + name + "\"";
    return std::string("model = \"") + model + "\"\n[providers.test]\nplugin = " + plugin + "\nbase_url = \"" +
           baseUrl() + "\"\napi_key_env = \"" + key_variable + "\"\n";
}

int ModelServer::held() const {
    return static_cast<int>(std::ranges::count_if(held_, [](const auto& one) {
        return one.first.socket && one.first.socket->state() == QAbstractSocket::ConnectedState;
    }));
}

void ModelServer::release() {
    for (const auto& [exchange, rest] : std::exchange(held_, {}))
        exchange.write(rest);
}

void ModelServer::answer(const HttpExchange& exchange) {
    if (std::ranges::none_of(exchange.headers, [](const auto& header) { return header.second.ends_with(key); }))
        return respondWithError(exchange, 401, refusals.emplace_back("No valid key."));
    if (exchange.method == "GET")
        return exchange.respond(200, R"({"data": [{"id": "scripted"}], "models": [{"name": "models/scripted"}]})");
    Result<ModelQuestion> question = attempt([&] { return readQuestion(dialect_, exchange.body); });
    if (!question)
        return respondWithError(exchange, 400, refusals.emplace_back(question.error().message));
    question->headers = exchange.headers;
    requests.push_back(*question);

    const ModelAnswer reply = script(*question);
    if (reply.status != 200)
        return respondWithError(exchange, reply.status, reply.text.empty() ? "Scripted failure." : reply.text,
                                reply.retry_after_s ? "Retry-After: " + std::to_string(*reply.retry_after_s) + "\r\n"
                                                    : "");
    const auto [content, end] = writeAnswer(dialect_, *question, reply);
    const std::string rest = httpChunk(reply.cut ? "" : end) + "0\r\n\r\n";
    exchange.write("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n" +
                   httpChunk(content) + (reply.held ? "" : rest));
    if (reply.held)
        held_.emplace_back(exchange, rest);
}

} // namespace slop::test
