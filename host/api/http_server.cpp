#include "api/http_server.h"

#include "platform/pool.h"

#include <QDeadlineTimer>
#include <QNetworkProxy>
#include <QPointer>
#include <QTcpSocket>
#include <QTimer>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace slop::api {
namespace {

namespace http = boost::beast::http;
using Parser = http::request_parser<http::string_body>;

constexpr std::chrono::seconds idle_timeout{60};
constexpr std::chrono::milliseconds linger_silence{250};
constexpr qint64 socket_buffer_bytes = qint64{256} * 1024;
constexpr int requests_per_turn = 16;

HttpRequest describeHead(const Parser::value_type& message) {
    HttpRequest request;
    const std::string target(message.target());
    const std::size_t mark = target.find('?');
    request.method = std::string(message.method_string());
    request.path = target.substr(0, mark);
    request.query = mark == std::string::npos ? "" : target.substr(mark + 1);
    // A repeated header is joined, so that the guard sees every value.
    for (const auto& header : message) {
        std::string* into = header.name() == http::field::host            ? &request.host
                            : header.name() == http::field::authorization ? &request.authorization
                                                                          : nullptr;
        if (header.name() == http::field::origin)
            into = request.origin ? &*request.origin : &request.origin.emplace();
        if (into)
            *into += (into->empty() ? "" : ",") + std::string(header.value());
    }
    request.wants_websocket =
        request.method == "GET" && boost::beast::iequals(message[http::field::upgrade], "websocket") &&
        http::token_list(message[http::field::connection]).exists("upgrade") &&
        message[http::field::sec_websocket_version] == "13" && !message[http::field::sec_websocket_key].empty();
    return request;
}

HttpResponse explainParseError(const boost::system::error_code& error) {
    if (error == http::error::body_limit)
        return errorResponse(413, "The body is larger than 16 MiB.");
    if (error == http::error::header_limit || error == http::error::need_more)
        return errorResponse(431, "The request's line and headers are larger than 16 KiB.");
    return errorResponse(400, "Not an HTTP/1.1 request: " + error.message() + ".");
}

} // namespace

/// One client's connection. It serves one request at a time, so answers keep the order of pipelined requests.
class HttpServer::Link : public QObject {
public:
    Link(HttpServer& server, QTcpSocket* socket)
        : server_(server), socket_(socket), place_(server.connections_.insert(server.connections_.end(), this)) {
        socket->setParent(this);
        socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        socket->setReadBufferSize(socket_buffer_bytes);
        connect(socket, &QTcpSocket::readyRead, this, &Link::advance);
        connect(socket, &QTcpSocket::bytesWritten, this, &Link::advance);
        connect(socket, &QTcpSocket::disconnected, this, &QObject::deleteLater);
        timer_.setSingleShot(true);
        connect(&timer_, &QTimer::timeout, this, &Link::timeOut);
        timer_.start(server.request_timeout_);
    }
    ~Link() override {
        if (socket_)
            socket_->disconnect(this);
        server_.connections_.erase(place_);
    }
    Q_DISABLE_COPY_MOVE(Link)

    bool awaitsAnswer() const { return state_ == State::Serving; }

private:
    enum class State { Idle, Head, Body, Serving, Lingering, Over };

    void advance() {
        if (std::exchange(advancing_, true))
            return;
        int steps = 2 * requests_per_turn;
        while (step())
            if (--steps == 0) {
                platform::post(this, [this] { advance(); });
                break;
            }
        advancing_ = false;
    }

    /// Answers whether there may be more to do.
    bool step() {
        if (state_ == State::Serving || state_ == State::Over)
            return false;
        if (state_ == State::Body)
            return readBody();
        if (socket_->bytesAvailable() == 0)
            return false;
        if (state_ == State::Lingering)
            return linger(), false;
        return socket_->bytesToWrite() < socket_buffer_bytes && readHead();
    }

    /// The head stays in the socket until it is whole, because a WebSocket handshake is read again from there.
    bool readHead() {
        const QByteArray bytes = socket_->peek(std::min<qint64>(socket_->bytesAvailable(), max_header_bytes));
        request_ = {};
        parser_.emplace();
        parser_->header_limit(max_header_bytes);
        parser_->body_limit(max_body_bytes);
        boost::system::error_code error;
        const qint64 used = feed(bytes, error);
        if (error == http::error::need_more && bytes.size() < qsizetype{max_header_bytes}) {
            if (std::exchange(state_, State::Head) == State::Idle)
                timer_.start(server_.request_timeout_);
            return false;
        }
        if (error)
            return refuse(explainParseError(error)), false;

        ++server_.requests_;
        request_ = describeHead(parser_->get());
        request_.has_body = !parser_->is_done();
        head_only_ = request_.method == "HEAD";
        std::optional<HttpResponse> answer = server_.handlers_.screen(request_);
        if (!answer && request_.wants_websocket)
            return handOver(), false;
        socket_->skip(used);
        if (answer && request_.has_body)
            return refuse(*answer), false;
        if (answer)
            return finish(*answer), true;
        if (request_.has_body && state_ == State::Idle)
            timer_.start(server_.request_timeout_);
        if (request_.has_body && boost::beast::iequals(parser_->get()[http::field::expect], "100-continue"))
            socket_->write("HTTP/1.1 100 Continue\r\n\r\n");
        state_ = State::Body;
        return true;
    }

    bool readBody() {
        parser_->eager(true);
        while (!parser_->is_done()) {
            const QByteArray bytes = socket_->peek(socket_->bytesAvailable());
            boost::system::error_code error;
            const qint64 used = bytes.isEmpty() ? 0 : feed(bytes, error);
            if (error && error != http::error::need_more)
                return refuse(explainParseError(error)), false;
            if (used == 0)
                return false;
            socket_->skip(used);
        }
        state_ = State::Serving;
        timer_.stop();
        request_.body = std::move(parser_->get().body());
        server_.handlers_.serve(std::move(request_), this, [self = QPointer<Link>(this)](const HttpResponse& response) {
            if (self && self->awaitsAnswer()) {
                self->finish(response);
                self->advance();
            }
        });
        return true;
    }

    qint64 feed(const QByteArray& bytes, boost::system::error_code& error) {
        const boost::asio::const_buffer buffer(bytes.constData(), static_cast<std::size_t>(bytes.size()));
        return static_cast<qint64>(parser_->put(buffer, error));
    }

    void write(const HttpResponse& response, bool keep_alive) {
        std::string bytes = "HTTP/1.1 " + std::to_string(response.status) + ' ' +
                            std::string(http::obsolete_reason(static_cast<http::status>(response.status))) +
                            "\r\nContent-Type: application/json\r\nCache-Control: no-store\r\n"
                            "X-Content-Type-Options: nosniff\r\nContent-Length: " +
                            std::to_string(response.body.size()) +
                            (keep_alive ? "\r\nConnection: keep-alive\r\n" : "\r\nConnection: close\r\n") +
                            response.headers + "\r\n";
        if (!std::exchange(head_only_, false))
            bytes += response.body;
        socket_->write(bytes.data(), static_cast<qint64>(bytes.size()));
        socket_->flush();
    }

    void finish(const HttpResponse& response) {
        const bool keep_alive = parser_->keep_alive();
        state_ = keep_alive ? State::Idle : State::Over;
        server_.connections_.splice(server_.connections_.end(), server_.connections_, place_);
        timer_.start(idle_timeout);
        write(response, keep_alive);
        if (!keep_alive)
            socket_->disconnectFromHost();
    }

    /// Closing with input unread would reset the connection, and the client would lose the explanation.
    void refuse(const HttpResponse& response) {
        state_ = State::Lingering;
        linger_deadline_.setRemainingTime(server_.request_timeout_);
        write(response, false);
        linger();
    }

    void linger() {
        socket_->skip(socket_->bytesAvailable());
        if (!linger_deadline_.hasExpired())
            timer_.start(linger_silence);
    }

    void timeOut() {
        if (state_ == State::Head || state_ == State::Body)
            return refuse(errorResponse(408, "The request was not complete after " +
                                                 std::to_string(server_.request_timeout_.count()) + " ms."));
        state_ = State::Over;
        deleteLater();
    }

    void handOver() {
        state_ = State::Over;
        QTcpSocket* socket = std::exchange(socket_, nullptr);
        socket->disconnect(this);
        socket->setReadBufferSize(0);
        server_.handlers_.upgrade(socket);
        deleteLater();
    }

    HttpServer& server_;
    QTcpSocket* socket_;
    std::list<Link*>::iterator place_;
    State state_ = State::Idle;
    bool advancing_ = false;
    bool head_only_ = false;
    std::optional<Parser> parser_;
    HttpRequest request_;
    QTimer timer_;
    QDeadlineTimer linger_deadline_;
};

HttpServer::HttpServer(HttpHandlers handlers, std::chrono::milliseconds request_timeout)
    : handlers_(std::move(handlers)), request_timeout_(request_timeout) {
    listener_.setProxy(QNetworkProxy::NoProxy);
    listener_.setListenBacklogSize(max_connections);
    connect(&listener_, &QTcpServer::newConnection, this, &HttpServer::accept);
}

HttpServer::~HttpServer() {
    while (!connections_.empty())
        delete connections_.front();
}

Result<> HttpServer::listen(int port) {
    if (listener_.listen(QHostAddress::LocalHost, static_cast<quint16>(port)))
        return {};
    return Error{ErrorCode::Unavailable,
                 "Cannot listen on port " + std::to_string(port) + ": " + listener_.errorString().toStdString() + "."};
}

void HttpServer::accept() {
    while (QTcpSocket* socket = listener_.nextPendingConnection()) {
        new Link(*this, socket);
        // Clients that sit on a connection lose it, rather than lock the others out. The newest awaits no answer yet.
        if (connections_.size() > max_connections)
            delete *std::ranges::find_if_not(connections_, &Link::awaitsAnswer);
    }
}

} // namespace slop::api
