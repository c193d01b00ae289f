#include "wire.h"

#include <QUrl>

namespace slop::test {

api::ServerOptions freePortOptions() {
    return {.port = 0, .allowed_origins = {"HTTP://Front.test:80/"}, .approver_token = approver_token};
}

int portOf(const api::Server& server) {
    return QUrl(QString::fromStdString(server.url())).port();
}

Wire::Wire(const api::Server& server) {
    socket.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(portOf(server)));
    waitUntil([&] { return socket.state() == QAbstractSocket::ConnectedState; });
}

void Wire::send(const std::string& bytes) {
    socket.write(bytes.data(), static_cast<qint64>(bytes.size()));
    socket.flush();
}

Answer Wire::answer() {
    std::size_t body = 0;
    std::size_t length = 0;
    waitUntil([&] {
        received_ += socket.readAll().toStdString();
        const std::size_t blank = received_.find("\r\n\r\n");
        if (blank == std::string::npos)
            return false;
        const std::size_t header = received_.find("Content-Length: ");
        body = blank + 4;
        length = header < blank ? std::stoul(received_.substr(header + 16, 12)) : 0;
        return received_.size() >= body + length;
    });
    Answer answer{std::stoi(received_.substr(9, 3)), received_.substr(0, body),
                  length == 0 ? Json() : *parseJson(received_.substr(body, length))};
    received_.erase(0, body + length);
    return answer;
}

std::string requestText(const std::string& line, const std::string& token, const std::string& body,
                        const std::string& headers) {
    return line + " HTTP/1.1\r\n" + headers + (token.empty() ? "" : "Authorization: Bearer " + token + "\r\n") +
           "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

Answer ask(const api::Server& server, const std::string& line, const std::string& body) {
    return askRaw(server, requestText(line, server.token(), body));
}

Answer askRaw(const api::Server& server, const std::string& bytes) {
    Wire wire(server);
    wire.send(bytes);
    return wire.answer();
}

Listener::Listener(const api::Server& server, Json first_message) {
    QObject::connect(&socket, &QWebSocket::textMessageReceived, &socket,
                     [this](const QString& text) { received.push_back(*parseJson(text.toStdString())); });
    socket.open(QUrl(QString("ws://127.0.0.1:%1/ws").arg(portOf(server))));
    waitUntil([&] { return socket.state() == QAbstractSocket::ConnectedState; });
    if (first_message.is_object()) {
        first_message.emplace("type", "subscribe");
        first_message.emplace("token", server.token());
    }
    if (!first_message.is_null())
        socket.sendTextMessage(QString::fromStdString(dumpJson(first_message)));
}

Json Listener::next() {
    waitUntil([&] { return !received.empty(); });
    Json message = std::move(received.front());
    received.pop_front();
    return message;
}

} // namespace slop::test
