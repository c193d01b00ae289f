#include "platform/sse.h"
#include "support/test.h"

namespace slop::test {

class SseTest : public QObject {
    Q_OBJECT
private slots:
    void everySplitGivesTheSameEvents_data() {
        QTest::addColumn<bool>("ndjson");
        QTest::addColumn<QByteArray>("stream");
        QTest::addColumn<QByteArray>("expected");
        const auto row = [](const char* name, const QByteArray& stream, const QByteArray& events, bool ndjson = false) {
            QTest::newRow(name) << ndjson << stream << events;
        };
        row("LF", "event: a\ndata: 1\n\ndata: é🙂\n\n", "[a:1][:é🙂]");
        row("CRLF", "event: a\r\ndata: 1\r\n\r\ndata: 2\r\n\r\n", "[a:1][:2]");
        row("CR", "data: 1\r\rdata: 2\r\r", "[:1][:2]");
        row("BOM",
            "\xEF\xBB\xBF"
            "data: 1\n\n",
            "[:1]");
        row("several lines", "data: 1\ndata\ndata:  2\n\n", "[:1\n\n 2]");
        row("comments and ids", ": hello\n\nid: 4\nretry: 9\ndata:1\n\n", "[:1]");
        row("a name with no data", "event: a\n\ndata: 1\n\n", "[:1]");
        row("no last blank line", "data: 1", "[:1]");
        row("plain JSON", "data: 1\n\n{\"error\": 5}", "[:1]{\"error\": 5}\n");
        row("NDJSON", "{\"a\":1}\r\n\n{\"b\":2}", "[:{\"a\":1}][:{\"b\":2}]", true);
    }
    void everySplitGivesTheSameEvents() {
        QFETCH(bool, ndjson);
        QFETCH(QByteArray, stream);
        QFETCH(QByteArray, expected);
        const std::string bytes = stream.toStdString();
        for (std::size_t one = 0; one <= bytes.size(); ++one)
            for (std::size_t other = one; other <= bytes.size(); ++other) {
                platform::EventParser parser(ndjson ? platform::Framing::Ndjson : platform::Framing::Sse);
                std::string seen;
                for (const auto& events :
                     {parser.feed(bytes.substr(0, one)), parser.feed(bytes.substr(one, other - one)),
                      parser.feed(bytes.substr(other)), parser.finish()})
                    for (const platform::StreamEvent& event : events)
                        seen += "[" + event.name + ":" + event.data + "]";
                QCOMPARE(seen + parser.stray(), expected.toStdString());
            }
    }

    void anEndlessEventIsRefused() {
        platform::EventParser parser;
        const std::string half(platform::EventParser::max_event_bytes / 2, 'x');
        QVERIFY(parser.feed("data: " + half).empty());
        QVERIFY(!attempt([&] { parser.feed(half); }));
    }
};

SLOP_TEST(SseTest)

} // namespace slop::test

#include "sse_test.moc"
