#include "bench.h"
#include "gate/fetch.h"
#include "support/model_server.h"

#include <QHostAddress>

namespace slop::test {

namespace {

Effect fetchOf(const std::string& url) {
    return {.kind = EffectKind::Fetch, .url = url};
}

} // namespace

class FetchTest : public QObject {
    Q_OBJECT
private slots:
    void nothingIsSentBeforeApproval() {
        Bench bench;
        const HttpServer server([](const HttpExchange& exchange) { exchange.respond(200, "got " + exchange.path); });
        const auto ask = bench.ask(fetchOf(server.url() + "/a b?q=é#part"));
        QCOMPARE(bench.pending().at(0).url, server.url() + "/a%20b?q=%C3%A9");
        QCOMPARE(server.connections, 0);
        QVERIFY(bench.approve());
        QVERIFY_CONTAINS(bench.outcome(ask).report, "got /a%20b?q=%C3%A9");
    }

    void aRedirectToAnotherOriginAsksAgain() {
        Bench bench;
        const HttpServer other([](const HttpExchange& exchange) { exchange.respond(200, "arrived"); });
        const HttpServer first([&](const HttpExchange& exchange) {
            exchange.respond(302, "", "Location: " + (exchange.path == "/a" ? "/b" : other.url() + "/c") + "\r\n");
        });
        const auto ask = bench.ask(fetchOf(first.url() + "/a"));
        QVERIFY(bench.approve());
        waitUntil([&] { return !bench.pending().empty(); });
        const Approval again = bench.pending().at(0);
        QCOMPARE(again.url, other.url() + "/c");
        QCOMPARE(again.redirected_from, first.url() + "/a");
        QVERIFY(again.id != ask->id);
        QCOMPARE(other.connections, 0);
        QVERIFY(bench.approve());
        QVERIFY_CONTAINS(bench.outcome(ask).report, "arrived");
    }

    void aRequestCanBeCancelled() {
        Bench bench;
        const HttpServer silent([](const HttpExchange&) {});
        const auto ask = bench.ask(fetchOf(silent.url()));
        QVERIFY(bench.approve());
        bench.gate().withdraw(ask->id);
        QCOMPARE(bench.outcome(ask).verdict, gate::Verdict::Withdrawn);
    }

    void onlyPlainWebAddresses() {
        for (const char* url : {"file:///etc/passwd", "ftp://example.invalid/", "example.invalid", "",
                                "https://trusted.invalid@example.invalid/"})
            QVERIFY2(!attempt([&] { return gate::checkedUrl(url); }), url);
        QCOMPARE(gate::checkedUrl("https://bücher.invalid/"), "https://xn--bcher-kva.invalid/");
    }

    void aNameDoesNotLeadToThisMachine() {
        QVERIFY(gate::mayFetchFrom("example.invalid", QHostAddress("192.0.2.1")));
        QVERIFY(gate::mayFetchFrom("localhost", QHostAddress("127.0.0.1")));
        for (const char* address : {"127.0.0.1", "::1", "::ffff:127.0.0.1", "0.0.0.0", "::", "169.254.0.7", "fe80::1"})
            QVERIFY2(!gate::mayFetchFrom("example.invalid", QHostAddress(address)), address);
    }

    void htmlBecomesText() {
        QCOMPARE(gate::textOfHtml("<style>p{}</style><h1>Café</h1><script>a<b</script><p>1 &lt; 2 &amp;&#233; "
                                  "<a class=x href=\"/next\">more</a></p>"),
                 "\nCafé\n\n1 < 2 &é more (/next)\n");
    }
};
SLOP_TEST(FetchTest)

} // namespace slop::test

#include "fetch_test.moc"
