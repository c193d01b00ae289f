#pragma once

#include <QByteArray>
#include <chrono>
#include <vector>

// The clients. Each function runs an event loop of its own, on a thread that is not the server's.
namespace slop::bench {

using Clock = std::chrono::steady_clock;

double millisecondsSince(Clock::time_point start);
double percentile(std::vector<double> values, double share);

/// Each connection asks again as soon as it is answered. The milliseconds of every read that succeeded.
std::vector<double> readFor(quint16 port, const QByteArray& request, int connections, std::chrono::seconds time);

/// How many messages the WebSocket clients got after their subscriptions' answers, until each has `events` or nothing
/// has come for a second.
qint64 listen(quint16 port, const QByteArray& subscription, int subscribers, qint64 events);

} // namespace slop::bench
