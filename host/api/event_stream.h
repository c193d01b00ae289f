#pragma once

#include "api/event_log.h"
#include "api/guard.h"

#include <chrono>

class QTcpSocket;
class QWebSocketServer;

namespace slop::api {

constexpr std::size_t max_subscribers = 64;

/// The WebSocket at /ws.
class EventStream : public QObject {
    Q_OBJECT
public:
    EventStream(const EventLog& log, const Guard& guard, std::chrono::milliseconds subscribe_timeout);
    ~EventStream() override;

    /// Takes a socket whose handshake is still unread.
    void accept(QTcpSocket* socket);

    std::size_t subscribers() const;
    bool wants(Category category) const;
    /// How many events the slowest subscriber is behind.
    std::int64_t backlog() const;

signals:
    void subscribersChanged();

private:
    class Subscriber;

    const EventLog& log_;
    const Guard& guard_;
    std::chrono::milliseconds subscribe_timeout_;
    /// Made for the first client.
    QWebSocketServer* handshakes_ = nullptr;
    /// Oldest first.
    std::list<Subscriber*> clients_;
};

} // namespace slop::api
