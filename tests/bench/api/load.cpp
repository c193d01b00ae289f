#include "load.h"

#include <QEventLoop>
#include <QTcpSocket>
#include <QTimer>
#include <QtEndian>
#include <algorithm>

namespace slop::bench {
namespace {

QTcpSocket* connectAndSend(QObject* parent, quint16 port, const QByteArray& bytes) {
    auto* socket = new QTcpSocket(parent);
    socket->connectToHost(QHostAddress::LocalHost, port);
    socket->write(bytes);
    return socket;
}

/// Takes the whole frames, none over 64 KiB, out of `bytes`. A WebSocket library here would be slower than the server.
qint64 takeFrames(QByteArray& bytes) {
    qint64 frames = 0;
    qsizetype at = 0;
    for (; at + 4 <= bytes.size(); ++frames) {
        const qsizetype length =
            bytes.at(at + 1) < 126 ? 2 + bytes.at(at + 1) : 4 + qFromBigEndian<quint16>(bytes.constData() + at + 2);
        if (at + length > bytes.size())
            break;
        at += length;
    }
    bytes.remove(0, at);
    return frames;
}

} // namespace

double millisecondsSince(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double percentile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.empty() ? 0 : values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

std::vector<double> readFor(quint16 port, const QByteArray& request, int connections, std::chrono::seconds time) {
    std::vector<double> taken_ms;
    QEventLoop loop;
    for (int count = 0; count < connections; ++count) {
        QTcpSocket* socket = connectAndSend(&loop, port, request);
        // A small answer arrives in one piece.
        QObject::connect(socket, &QTcpSocket::readyRead, [&, socket, asked = Clock::now()]() mutable {
            if (socket->readAll().startsWith("HTTP/1.1 200"))
                taken_ms.push_back(millisecondsSince(asked));
            asked = Clock::now();
            socket->write(request);
            socket->flush();
        });
    }
    QTimer::singleShot(time, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
    return taken_ms;
}

qint64 listen(quint16 port, const QByteArray& subscription, int subscribers, qint64 events) {
    const QByteArray handshake = "GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                                 "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    const QByteArray frame =
        "\x81" + QByteArray(1, static_cast<char>(0x80 | subscription.size())) + QByteArray(4, 0) + subscription;
    qint64 received = -subscribers;
    QEventLoop loop;
    QTimer silence;
    silence.callOnTimeout(&loop, &QEventLoop::quit);
    silence.start(std::chrono::seconds(1));
    for (int count = 0; count < subscribers; ++count) {
        QTcpSocket* socket = connectAndSend(&loop, port, handshake);
        QObject::connect(socket, &QTcpSocket::readyRead, [&, socket, open = false, bytes = QByteArray()]() mutable {
            bytes += socket->readAll();
            if (!std::exchange(open, true)) {
                bytes.clear();
                socket->write(frame);
            }
            received += takeFrames(bytes);
            silence.start();
            if (received == events * subscribers)
                loop.quit();
        });
    }
    loop.exec();
    return received;
}

} // namespace slop::bench
