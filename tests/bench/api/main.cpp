// Loads the Hook API of the real window, and then a bare Qt server that sends constants, from a second thread.
// Usage: bench_api [SECONDS]. QT_QPA_PLATFORM=offscreen needs no display.

#include "api/server.h"
#include "app/desktop.h"
#include "load.h"
#include "protocol/workers.h"
#include "support/scratch.h"

#include <QApplication>
#include <QTcpServer>
#include <QTcpSocket>
#include <QThread>
#include <QTimer>
#include <QWebSocket>
#include <QWebSocketServer>
#include <QWidget>
#include <cstdio>

namespace slop::bench {
namespace {

constexpr int reading_connections = 4;
constexpr int subscribers = 10;
constexpr int events_per_ms = 20;
constexpr std::chrono::milliseconds frame_period{16};

struct Target {
    const char* name;
    quint16 http_port;
    quint16 websocket_port;
    std::function<void()> publish;
};

class BareServer : public QObject {
public:
    BareServer() {
        http_.listen(QHostAddress::LocalHost);
        websockets_.listen(QHostAddress::LocalHost);
        connect(&http_, &QTcpServer::newConnection, this, [this] {
            QTcpSocket* socket = http_.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, this, [socket] {
                socket->readAll();
                socket->write("HTTP/1.1 200 OK\r\nContent-Length: 16\r\n\r\n{\"approvals\":[]}");
                socket->flush();
            });
        });
        connect(&websockets_, &QWebSocketServer::newConnection, this, [this] {
            QWebSocket* socket = websockets_.nextPendingConnection();
            connect(socket, &QWebSocket::textMessageReceived, this,
                    [this, socket] { clients_.emplace_back(socket)->sendTextMessage("subscribed"); });
        });
    }

    Target target() {
        return {"bare Qt", http_.serverPort(), websockets_.serverPort(), [this, text = QString(110, 'x')] {
                    for (QWebSocket* client : clients_)
                        client->sendTextMessage(text);
                }};
    }

private:
    QTcpServer http_;
    QWebSocketServer websockets_{{}, QWebSocketServer::NonSecureMode};
    std::vector<QWebSocket*> clients_;
};

/// Repaints the whole window every 16 ms while `load` runs. The 99th percentile from a frame's due time to its end.
double frameTimeDuring(const std::function<void()>& load) {
    std::vector<double> frames_ms;
    QTimer frames;
    frames.setTimerType(Qt::PreciseTimer);
    frames.callOnTimeout([&, due = Clock::now() + frame_period]() mutable {
        for (QWidget* window : QApplication::topLevelWidgets())
            window->repaint();
        frames_ms.push_back(millisecondsSince(due));
        due = Clock::now() + frame_period;
        frames.start(frame_period);
    });
    frames.start(frame_period);
    QEventLoop loop;
    const std::unique_ptr<QThread> client(QThread::create(load));
    QObject::connect(client.get(), &QThread::finished, &loop, &QEventLoop::quit);
    client->start();
    loop.exec();
    client->wait();
    return percentile(frames_ms, 0.99);
}

void measureReads(const Target& target, const QByteArray& token, std::chrono::seconds time) {
    const QByteArray request =
        "GET /api/approvals HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer " + token + "\r\n\r\n";
    std::vector<double> reads;
    const double frame_ms =
        frameTimeDuring([&] { reads = readFor(target.http_port, request, reading_connections, time); });
    std::printf("%-8s reads:  %lld a second, p50 %.2f ms, p99 %.2f ms; frame p99 %.1f ms\n", target.name,
                static_cast<long long>(std::ssize(reads) / time.count()), percentile(reads, 0.5),
                percentile(reads, 0.99), frame_ms);
}

void measureEvents(const Target& target, const QByteArray& token, std::chrono::seconds time) {
    constexpr std::chrono::milliseconds time_to_subscribe{300};
    const qint64 events = time.count() * 1000 * events_per_ms;
    const Clock::time_point start = Clock::now() + time_to_subscribe;
    QTimer publisher;
    publisher.setTimerType(Qt::PreciseTimer);
    publisher.callOnTimeout([&, published = qint64{0}]() mutable {
        const auto due = std::min(events, static_cast<qint64>(millisecondsSince(start) * events_per_ms));
        // A server that falls behind shows it in its rate, not in one endless burst.
        for (int burst = 0; published < due && burst < 10 * events_per_ms; ++published, ++burst)
            target.publish();
    });
    publisher.start(1);
    qint64 received = 0;
    const QByteArray subscription = R"({"type":"subscribe","categories":["mma"],"token":")" + token + "\"}";
    const double frame_ms =
        frameTimeDuring([&] { received = listen(target.websocket_port, subscription, subscribers, events); });
    std::printf("%-8s events: %.0f a second to each of %d, %lld lost; frame p99 %.1f ms\n", target.name,
                static_cast<double>(received) / subscribers / millisecondsSince(start) * 1000, subscribers,
                events * subscribers - received, frame_ms);
}

void run(std::chrono::seconds time) {
    const test::Scratch scratch;
    runtime::Workbench workbench;
    ui::Desktop desktop(workbench);
    desktop.open(platform::toQString(scratch.project())).check();
    desktop.show();
    api::Server server(workbench.bus(), {.port = 0});
    server.start().check();
    const auto port = static_cast<quint16>(QUrl(QString::fromStdString(server.url())).port());
    const QByteArray token = QByteArray::fromStdString(server.token());
    BareServer bare;

    const Target ours{"Hook API", port, port,
                      [&] { workbench.bus().publish(WorkerDelta{"worker", 1, "a few tokens"}); }};
    const auto wait = [&] { QThread::sleep(1); };
    frameTimeDuring(wait);
    std::printf("no load: frame p99 %.1f ms\n", frameTimeDuring(wait));
    for (const auto measure : {measureReads, measureEvents})
        for (const Target& target : {ours, bare.target()})
            measure(target, token, time);
}

} // namespace
} // namespace slop::bench

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const std::chrono::seconds time(std::max(QApplication::arguments().value(1, "5").toInt(), 1));
    const slop::Result<> ran = slop::attempt([&] { slop::bench::run(time); });
    if (!ran)
        std::fprintf(stderr, "%s\n", ran.error().message.c_str());
    return ran ? 0 : 1;
}
