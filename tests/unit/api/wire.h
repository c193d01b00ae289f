#pragma once

#include "api/server.h"
#include "support/test.h"

#include <QTcpSocket>
#include <QWebSocket>

namespace slop::test {

constexpr const char* approver_token = "approver-of-the-tests";

api::ServerOptions freePortOptions();
int portOf(const api::Server& server);

struct Answer {
    int status = 0;
    std::string head;
    Json body;

    std::string message() const { return body.at("error").at("message"); }
};

/// A connection that sends exactly the bytes that it is given.
class Wire {
public:
    explicit Wire(const api::Server& server);

    void send(const std::string& bytes);
    Answer answer();
    bool closed() const { return socket.state() == QAbstractSocket::UnconnectedState; }

    QTcpSocket socket;

private:
    std::string received_;
};

/// `line` is a method and a target. `headers` replace the usual Host.
std::string requestText(const std::string& line, const std::string& token, const std::string& body = "",
                        const std::string& headers = "Host: 127.0.0.1\r\n");

/// With the ordinary token.
Answer ask(const api::Server& server, const std::string& line, const std::string& body = "");
Answer askRaw(const api::Server& server, const std::string& bytes);

/// A WebSocket client that has sent its first message.
class Listener {
public:
    Listener(const api::Server& server, Json first_message);

    Json next();

    QWebSocket socket;
    std::deque<Json> received;
};

} // namespace slop::test
