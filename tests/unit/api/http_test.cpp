#include "api/client.h"
#include "api/http_server.h"
#include "api/router.h"
#include "protocol/projects.h"
#include "support/scratch.h"
#include "wire.h"

#include <QCoreApplication>

namespace slop::test {
namespace {

struct Echoed {
    std::int64_t id = 0;
    std::optional<std::string> text;
    std::vector<int> numbers;
    bool loud = false;
    SLOP_FIELDS(id, text, numbers, loud)
};

struct ReadEcho : Echoed {
    static constexpr CommandInfo info{"GET", "/api/echo/{id}", "Echo"};
    using Reply = Echoed;
};

struct WriteEcho : Echoed {
    static constexpr CommandInfo info{"POST", "/api/echo/{id}", "Echo"};
    using Reply = Echoed;
};

struct Hang {
    static constexpr CommandInfo info{"POST", "/api/echo/hang", "Never answers by itself"};
    using Reply = Nothing;
};

struct EchoApp {
    explicit EchoApp(api::ServerOptions options = freePortOptions()) : server(bus, std::move(options)) {
        bus.answer<ReadEcho>(&server, [](const Echoed& echoed) { return echoed; });
        bus.answer<WriteEcho>(&server, [](const Echoed& echoed) { return echoed; });
        bus.handle<Hang>(&server, [this](const Hang&, Principal, Done<> done) {
            hanging = std::move(done);
            client = api::callingClient();
        });
        server.start().check();
    }
    Bus bus;
    api::Server server;
    Done<> hanging;
    QPointer<QObject> client;
};

} // namespace

class HttpTest : public QObject {
    Q_OBJECT
private slots:
    void fieldsComeFromPathQueryAndBody() {
        const EchoApp app;
        const Json expected{{"id", 7}, {"text", "a b+é"}, {"numbers", {1, 2}}, {"loud", true}};
        QCOMPARE(ask(app.server, "GET /api/echo/7?text=a+b%2B%C3%A9&numbers=1&numbers=2&loud=true&x").body, expected);
        QCOMPARE(ask(app.server, "POST /api/echo/7", "\xEF\xBB\xBF" + dumpJson(expected) + "\r\n").body, expected);
        QCOMPARE(ask(app.server, "POST /api/echo/8", dumpJson(expected)).body.at("id"), Json(8));
        QCOMPARE(ask(app.server, "GET /api/echo/7?text=12").body.at("text"), Json("12"));
    }

    void badInputIsExplained_data() {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("message");
        const auto row = [](const QByteArray& line, const QByteArray& body, int status, const QByteArray& message) {
            QTest::newRow(message) << line << body << status << message;
        };
        row("GET /api/nothing", "", 404, "no route /api/nothing");
        row("GET /api/echo/seven", "", 404, "`id`");
        row("PUT /api/echo/7", "{}", 405, "GET");
        row("GET /api/echo/7?loud=maybe", "", 400, "`loud` must be true or false");
        row("POST /api/echo/7", "{\"numbers\": [1, \"2\"]}", 400, "`numbers.1` must be a whole number");
        row("POST /api/echo/7", "[]", 400, "must be a JSON object");
        row("POST /api/echo/7", "{\"text\": \"\xFF\"}", 400, "Not valid JSON");
        row("POST /api/echo/7", QByteArray(100'000, '['), 400, "nests deeper");
        row("POST /api/echo/7", QByteArray(api::max_body_bytes + 1, ' '), 413, "body is larger than 16 MiB");
        row("GET /api/echo/7?text=" + QByteArray(api::max_header_bytes, 'a'), "", 431, "larger than 16 KiB");
        row("GET /ws", "", 400, "WebSocket handshake");
        row("not http at all", "", 400, "Not an HTTP/1.1 request");
    }
    void badInputIsExplained() {
        QFETCH(QByteArray, line);
        QFETCH(QByteArray, body);
        QFETCH(int, status);
        QFETCH(QByteArray, message);
        const EchoApp app;
        const Answer answer = ask(app.server, line.toStdString(), body.toStdString());
        QCOMPARE(answer.status, status);
        QVERIFY_CONTAINS(answer.message(), message.toStdString());
    }

    void theLargestBodyIsTaken() {
        const EchoApp app;
        const std::string text(api::max_body_bytes - dumpJson({{"x", ""}}).size(), 'a');
        QCOMPARE(ask(app.server, "POST /api/echo/7", "{\"x\":\"" + text + "\"}").status, 200);
    }

    void pipelinedAndChunkedRequestsMayArriveInAnyPieces() {
        const EchoApp app;
        const std::string chunked = "POST /api/echo/2 HTTP/1.1\r\nhost: LOCALHOST:1\r\nauthorization: bearer  " +
                                    app.server.token() +
                                    "\r\nTransfer-Encoding: chunked\r\n\r\n5\r\n{\"tex\r\n7\r\nt\":\"x\"}\r\n0\r\n\r\n";
        const std::string bytes = requestText("POST /api/echo/1", app.server.token(), "{}") + chunked +
                                  requestText("GET /api/nothing", app.server.token()) + requestText("GET /status", "");
        for (const std::size_t piece : {std::size_t{1}, std::size_t{7}, bytes.size()}) {
            Wire wire(app.server);
            for (std::size_t at = 0; at < bytes.size(); at += piece) {
                wire.send(bytes.substr(at, piece));
                QCoreApplication::processEvents();
            }
            QCOMPARE(wire.answer().body.at("id"), Json(1));
            QCOMPARE(wire.answer().body.at("text"), Json("x"));
            QCOMPARE(wire.answer().status, 404);
            QCOMPARE(wire.answer().status, 200);
        }
    }

    void aLongPipelineIsAnsweredInOrder() {
        const EchoApp app;
        Wire wire(app.server);
        for (int id = 0; id < 200; ++id)
            wire.send(requestText("GET /api/echo/" + std::to_string(id), app.server.token()));
        for (int id = 0; id < 200; ++id)
            QCOMPARE(wire.answer().body.at("id"), Json(id));
    }

    void halfSentRequestsTimeOut() {
        api::ServerOptions options = freePortOptions();
        options.request_timeout = std::chrono::milliseconds(300);
        const EchoApp app(options);
        const std::string whole = requestText("POST /api/echo/1", app.server.token(), "{}");
        for (const std::size_t length : {std::size_t{10}, whole.size() - 1}) {
            Wire wire(app.server);
            wire.send(whole.substr(0, length));
            QCOMPARE(wire.answer().status, 408);
            waitUntil([&] { return wire.closed(); });
        }
    }

    void idleConnectionsDoNotLockOthersOut() {
        EchoApp app;
        Wire waiting(app.server);
        waiting.send(requestText("POST /api/echo/hang", app.server.token()));
        waitUntil([&] { return bool(app.hanging); });
        std::list<Wire> idle;
        while (idle.size() < api::max_connections + 2)
            idle.emplace_back(app.server).send("GET /sta");
        QCOMPARE(ask(app.server, "GET /status").status, 200);
        waitUntil([&] { return idle.front().closed(); });
        app.hanging(Nothing{});
        QCOMPARE(waiting.answer().status, 200);
    }

    void aHandlerThatIsDestroyedStillAnswers() {
        EchoApp app;
        Wire wire(app.server);
        wire.send(requestText("POST /api/echo/hang", app.server.token()));
        waitUntil([&] { return bool(app.hanging); });
        app.hanging = {};
        QCOMPARE(wire.answer().status, 409);
    }

    void aHandlerLearnsThatItsClientHasGone() {
        EchoApp app;
        auto receiver = std::make_unique<QObject>();
        api::RemoteApp({app.server.url(), app.server.token()}).start(Hang::info, {}, receiver.get(), {});
        waitUntil([&] { return !app.client.isNull(); });
        receiver.reset();
        waitUntil([&] { return app.client.isNull(); });
    }

    void theClientPlacesFieldsAndReadsErrors() {
        const EchoApp app;
        const auto call = [&](const std::string& token, const CommandInfo& info, const Json& fields) {
            std::optional<Result<Json>> reply;
            api::RemoteApp({app.server.url(), token}).start(info, fields, this, [&](Result<Json> got) { reply = got; });
            waitUntil([&] { return reply.has_value(); });
            return *reply;
        };
        const Json fields = toJson(Echoed{3, "a&b=c d?", {4, 5}, true});
        QCOMPARE(*call(app.server.token(), ReadEcho::info, fields), fields);
        QCOMPARE(*call(app.server.token(), WriteEcho::info, fields), fields);
        QCOMPARE(call("wrong", ReadEcho::info, fields).error().code, ErrorCode::Forbidden);
    }

    void aTakenPortIsReportedAndAnotherUsed() {
        const EchoApp first;
        Bus bus;
        std::string notice;
        bus.subscribe<Notice>(&bus, [&](const Notice& published) { notice = published.text; });
        api::Server second(bus, {.port = portOf(first.server)});
        QVERIFY(second.start());
        QVERIFY(second.url() != first.server.url());
        QVERIFY_CONTAINS(notice, second.url());
    }

    void connectionFilesArePrivateFollowTheProjectAndAreRemoved() {
        const Scratch scratch;
        const fs::path named = scratch.root() / "new/connection.json";
        api::ServerOptions options = freePortOptions();
        options.connection_file = named;
        auto app = std::make_unique<EchoApp>(options);
        QCOMPARE(fs::status(named).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        QVERIFY(!contains(scratch.read(named), approver_token));

        app->bus.publish(ProjectOpened{scratch.project().string()});
        QCOMPARE(api::RemoteApp::find(scratch.project() / "src/deep")->connection().token, app->server.token());
        app->bus.publish(ProjectOpened{scratch.home().string()});
        QCOMPARE(api::RemoteApp::find(scratch.project()).error().code, ErrorCode::Unavailable);
        QVERIFY(api::RemoteApp::find(scratch.home()));
        app.reset();
        QVERIFY(fs::is_empty(named.parent_path()) && fs::is_empty(platform::runtimeDir()));
    }

    void theFileOfAnAppThatEndedIsNotBelieved() {
        const Scratch scratch;
        scratch.write({{"stale.json", dumpJson(toJson(api::Connection{"http://127.0.0.1:1", "t", 2'000'000'000}))}});
        QVERIFY_CONTAINS(api::readConnection(scratch.project() / "stale.json").error().message, "has ended");
    }
};
SLOP_TEST(HttpTest)

} // namespace slop::test

#include "http_test.moc"
