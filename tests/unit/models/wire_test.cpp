#include "rig.h"

#include "agent/models/faults.h"
#include "platform/http_client.h"

#include <QFile>

namespace slop::test {
namespace {

std::string textOrJson(const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : dumpJson(value);
}

std::string chatReply(const std::string& more_members) {
    return "data: {\"choices\": [{\"delta\": {\"content\": \"So\"}, \"finish_reason\": \"stop\"}]" + more_members +
           "}\n\ndata: [DONE]\n\n";
}

} // namespace

/// What single services and servers send, beyond the common round.
class WireTest : public QObject {
    Q_OBJECT
private slots:
    void cases_data() {
        QTest::addColumn<QByteArray>("json");
        QFile file(platform::toQString(sourceDir() / "tests/unit/models/wire_cases.json"));
        QVERIFY(file.open(QFile::ReadOnly));
        for (const Json& one : Json::parse(file.readAll().toStdString()))
            QTest::newRow(one.at("name").get<std::string>().c_str()) << QByteArray::fromStdString(dumpJson(one));
    }
    void cases() {
        QFETCH(QByteArray, json);
        Json given = Json::parse(json.toStdString());
        std::string response;
        for (const Json& event : given["events"])
            response += "data: " + textOrJson(event) + "\n\n";
        std::string last_request;
        HttpServer server([&](const HttpExchange& exchange) {
            last_request = exchange.body;
            exchange.respond(given.value("status", 200), response + textOrJson(given["body"]));
        });
        Rig rig(configFor(given["plugin"], server.url()) + given.value("table", ""));

        if (given.value("retried", false)) {
            std::optional<Problem> problem;
            const auto running =
                rig.models().call(rig.request, {.retrying = [&](const Problem& why, std::int64_t) { problem = why; },
                                                .ended = [&](const agent::ModelReply&) { problem = Problem{}; }});
            waitUntil([&] { return problem.has_value(); });
            QCOMPARE(toJson(problem->kind), given["kind"]);
            return;
        }
        const agent::ModelReply reply = rig.ask();
        QCOMPARE(reply.problem ? toJson(reply.problem->kind) : Json(), given["kind"]);
        QVERIFY_CONTAINS(reply.problem.value_or(Problem{}).message, given.value("says", ""));
        QVERIFY(rig.retry_delays.empty());
        QCOMPARE(rig.streamed, given.value("text", ""));
        Json calls;
        for (const Part& part : reply.parts)
            if (part.type == PartType::ToolCall)
                calls.push_back(*part.name + " " + part.text);
        QCOMPARE(calls, given["calls"]);
        if (const Usage usage = reply.usage.value_or(Usage{}); given.contains("usage"))
            QCOMPARE(Json({usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens, usage.output_tokens}),
                     given["usage"]);
        if (given.contains("returns")) {
            rig.say("Again");
            rig.ask();
            QVERIFY_CONTAINS(last_request, given.value("returns", ""));
        }
    }

    void retryAfterIsHonouredUntilTheAttemptsRunOut() {
        ModelServer server([](const ModelQuestion& asked) {
            return ModelAnswer{.status = 429, .retry_after_s = asked.user_texts.size() == 1 ? 0 : 7};
        });
        Rig rig(server.config());
        QCOMPARE(rig.fail().kind, ProblemKind::RateLimit);
        QCOMPARE(Json(std::exchange(rig.retry_delays, {})), Json({0, 0, 0, 0}));
        QCOMPARE(rig.financials().total.requests, 0);
        rig.say("Again");
        const auto running = rig.start();
        waitUntil([&] { return !rig.retry_delays.empty(); });
        QCOMPARE(Json(rig.retry_delays), Json{7000});
    }

    void headersDecideTheRetry() {
        const auto classified = [](const std::string& name, const std::string& value) {
            return agent::classify({}, {503, {{name, value}}});
        };
        QCOMPARE(classified("retry-after-ms", "250").retry_after_ms.value(), 250);
        QCOMPARE(classified("retry-after", "1.5").retry_after_ms.value(), 1500);
        QCOMPARE(classified("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT").retry_after_ms.value(), 0);
        QVERIFY(classified("retry-after", "Thu, 01 Jan 2099 00:00:00 GMT").retry_after_ms > 1'000'000);
        QVERIFY(!classified("retry-after", "soon").retry_after_ms);
        QVERIFY(!agent::Backoff().next(classified("x-should-retry", "false")));
        agent::Backoff backoff;
        std::chrono::milliseconds total{};
        while (const auto delay = backoff.next(classified("x-should-retry", "true")))
            total += *delay;
        QVERIFY(total.count() > 5000 && total.count() <= 7500);
    }

    void aStalledStreamFailsAndKeepsItsText() {
        ModelServer server(inOrder({{.text = "So far", .held = true}}));
        Rig rig(server.config() + "timeout_s = 0.5\n");
        QVERIFY_CONTAINS(rig.fail().message, "sent nothing for 0.5 s");
        QCOMPARE(rig.reply->parts.at(0).text, std::string("So far"));
    }

    void aWebPageIsNoStream() {
        HttpServer server(
            [](const HttpExchange& exchange) { exchange.respond(200, "<html>", "Content-Type: text/html\r\n"); });
        Rig rig(configFor("openai", server.url()));
        QVERIFY_CONTAINS(rig.fail().message, "`base_url`");
    }

    void silentTruncationIsCaught_data() {
        QTest::addColumn<int>("window");
        QTest::addColumn<int>("read");
        QTest::addColumn<bool>("caught");
        QTest::newRow("fits") << 32768 << 6000 << false;
        QTest::newRow("older messages dropped") << 4096 << 3900 << true;
        QTest::newRow("window unknown, most read") << 0 << 6000 << false;
        QTest::newRow("window unknown, little read") << 0 << 2048 << true;
    }
    void silentTruncationIsCaught() {
        QFETCH(int, window);
        QFETCH(int, read);
        HttpServer ollama([&](const HttpExchange& exchange) {
            const Json loaded = {{"models", Json::array({{{"name", "scripted:latest"}, {"context_length", window}}})}};
            if (exchange.path == "/api/ps")
                return window ? exchange.respond(200, dumpJson(loaded)) : exchange.respond(404, "");
            exchange.respond(200, chatReply(", \"system_fingerprint\": \"fp_ollama\", \"usage\": {\"prompt_tokens\": " +
                                            std::to_string(read) + "}"));
        });
        Rig rig(configFor("openai", ollama.url() + "/v1"));
        rig.say(QByteArray("word ").repeated(6000).toStdString());
        QTEST(rig.ask().problem.value_or(Problem{}).kind == ProblemKind::ContextOverflow, "caught");
        QCOMPARE(rig.models().contextWindow(rig.request.model).value_or(0), window);
    }

    void aStatedWindowStopsTheRequest() {
        ModelServer server;
        Rig rig(server.config() + "context_window = 1000\n");
        QVERIFY(!rig.ask().problem);
        rig.say(QByteArray("word ").repeated(2000).toStdString());
        QCOMPARE(rig.fail().kind, ProblemKind::ContextOverflow);
        QCOMPARE(server.requests.size(), 1);
    }

    void aContinuedReplyIsJoinedAndEachRequestPaid() {
        HttpServer server([](const HttpExchange& exchange) {
            const bool rest = Json::parse(exchange.body).value("continuationToken", "") == "more";
            Json chunk = {{"usageMetadata", {{"promptTokenCount", 10}, {"candidatesTokenCount", 1}}}};
            chunk["candidates"][0] = {{"finishReason", rest ? "STOP" : "CONTINUATION"}, {"continuationToken", "more"}};
            chunk["candidates"][0]["content"]["parts"][0]["text"] = rest ? "two" : "one ";
            exchange.respond(200, "data: " + dumpJson(chunk) + "\n\n");
        });
        Rig rig(configFor("gemini", server.url()));
        QCOMPARE(toJson(rig.ask().usage), toJson(Usage{20, 0, 0, 2}));
        QCOMPARE(rig.streamed, std::string("one two"));
    }

    void aReportedCostCountsUnlessThereIsAnOwnPrice() {
        HttpServer server([](const HttpExchange& exchange) {
            exchange.respond(200, chatReply(", \"usage\": {\"prompt_tokens\": 1000000, \"cost\": 0.25}"));
        });
        const std::string table = "[providers.openrouter]\nbase_url = '" + server.url() + "'\napi_key_env = 'HOME'\n";
        Rig rig(table + "[limits]\nmax_cost_usd = 9\n");
        rig.request.model = "openrouter/a/b";
        QCOMPARE(rig.ask().usage.value().cost_usd.value(), 0.25);
        rig.reopen(table + "[prices.'openrouter/a/b']\ninput = 3\noutput = 0\n");
        QCOMPARE(rig.ask().usage.value().cost_usd.value(), 3.0);
    }
};

SLOP_TEST(WireTest)

} // namespace slop::test

#include "wire_test.moc"
