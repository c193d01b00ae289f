#include "api/client.h"

#include "api/http.h"
#include "api/router.h"
#include "api/server.h"

#include <QNetworkProxy>
#include <QTcpSocket>
#include <QUrl>

namespace slop::api {
namespace {

QByteArray urlText(const Json& value) {
    return QByteArray::fromStdString(value.is_string() ? value.get<std::string>() : dumpJson(value))
        .toPercentEncoding();
}

/// Takes out of `fields` whatever goes in the path and the query string.
QByteArray takeTarget(const CommandInfo& info, Json& fields) {
    QByteArray target = QByteArray::fromStdString(std::string(info.path));
    for (const std::string& name : placeholdersOf(info.path)) {
        target.replace(QByteArray::fromStdString('{' + name + '}'), urlText(fields.at(name)));
        fields.erase(name);
    }
    if (info.method != "GET")
        return target;
    const Json query = std::exchange(fields, Json());
    for (const auto& field : query.items())
        for (const Json& value : field.value().is_array() ? field.value() : Json::array({field.value()}))
            target += (target.contains('?') ? '&' : '?') + urlText(field.key()) + '=' + urlText(value);
    return target;
}

/// The request asks the server to close, so what the socket holds by then is the one answer.
Result<Json> readAnswer(QTcpSocket& socket) {
    const std::string bytes = socket.isOpen() ? socket.readAll().toStdString() : "";
    const std::size_t head = bytes.find("\r\n\r\n");
    if (head == std::string::npos)
        return Error{ErrorCode::Unavailable, "Manual Slop did not answer: " + socket.errorString().toStdString() + "."};
    return attempt([&]() -> Result<Json> {
        const int status = std::stoi(bytes.substr(bytes.find(' ') + 1, 3));
        Json body = *parseJson(std::string_view(bytes).substr(head + 4));
        if (status / 100 == 2)
            return body;
        return Error{errorCodeOf(status), body.at("error").at("message")};
    });
}

} // namespace

Result<RemoteApp> RemoteApp::find(const fs::path& folder, const std::optional<fs::path>& connection_file) {
    if (connection_file)
        return attempt([&] { return RemoteApp(*readConnection(*connection_file)); });
    std::error_code error;
    for (fs::path project = fs::weakly_canonical(fs::absolute(folder, error), error);;
         project = project.parent_path()) {
        if (Result<Connection> connection = readConnection(defaultConnectionFile(project)))
            return RemoteApp(*std::move(connection));
        if (project == project.parent_path())
            return Error{ErrorCode::Unavailable, "Manual Slop is not running for " + folder.string() +
                                                     ". Open the project in manual-slop, or run mslop serve."};
    }
}

void RemoteApp::request(QTcpSocket& socket, const CommandInfo& info, Json fields) const {
    const bool as_approver = info.authority == Authority::Approver && !launcherApproverToken().empty();
    const std::string target = takeTarget(info, fields).toStdString();
    const std::string body = fields.is_null() ? "" : dumpJson(fields);
    const std::string bytes = std::string(info.method) + ' ' + target +
                              " HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\nAuthorization: Bearer " +
                              (as_approver ? launcherApproverToken() : connection_.token) +
                              "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
    socket.setProxy(QNetworkProxy::NoProxy);
    socket.connectToHost(QHostAddress::LocalHost,
                         static_cast<quint16>(QUrl(QString::fromStdString(connection_.url)).port(default_port)));
    socket.write(bytes.data(), static_cast<qint64>(bytes.size()));
}

Result<Json> RemoteApp::send(const CommandInfo& info, Json fields, std::chrono::milliseconds timeout) const {
    QTcpSocket socket;
    request(socket, info, std::move(fields));
    if (socket.state() != QAbstractSocket::UnconnectedState)
        socket.waitForDisconnected(static_cast<int>(timeout.count()));
    return readAnswer(socket);
}

void RemoteApp::start(const CommandInfo& info, Json fields, QObject* receiver, Done<Json> done) const {
    auto* socket = new QTcpSocket(receiver);
    // The server's closing is reported as an error too.
    QObject::connect(
        socket, &QTcpSocket::errorOccurred, receiver,
        [socket, done = std::move(done)] {
            socket->deleteLater();
            done(readAnswer(*socket));
        },
        static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
    request(*socket, info, std::move(fields));
}

} // namespace slop::api
