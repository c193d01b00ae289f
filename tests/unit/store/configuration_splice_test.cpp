#include "store/configuration_toml.h"
#include "support/test.h"

#include <random>

namespace slop::test {

class ConfigurationSpliceTest : public QObject {
    Q_OBJECT
private slots:
    void onlyTheValueChanges_data() {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("key");
        QTest::addColumn<QByteArray>("value");
        QTest::addColumn<QByteArray>("after");
        const auto row = [](const char* name, QByteArray before, QByteArray key, QByteArray value, QByteArray after) {
            QTest::newRow(name) << before << key << value << after;
        };
        row("comment", "a  =  1  # one\nb = 2\n", "a", "5", "a  =  5  # one\nb = 2\n");
        row("no final newline", "a = 'x'", "a", "true", "a = true");
        row("BOM, wide characters", "\xEF\xBB\xBF'é' = { 'ü' = 1,  b=2 }\r\n", "é.b", "3",
            "\xEF\xBB\xBF'é' = { 'ü' = 1,  b=3 }\r\n");
        row("long list", "a = [\n 1, # one\n 2,\n] # end\n", "a", "[3]", "a = [3] # end\n");
        row("same value", "a = 0x10\n", "a", "16", "a = 0x10\n");
        row("new key", "[t]\r\na = 1\r\n\r\n# u\r\n[u]\r\n", "t.b", "2", "[t]\r\na = 1\r\nb = 2\r\n\r\n# u\r\n[u]\r\n");
        row("new top key", "[t]\na = 1", "b", "2", "b = 2\n[t]\na = 1");
        row("new dotted key", "t.a = 1\nz = 1\n", "t.b", "2", "t.a = 1\nt.b = 2\nz = 1\n");
        row("new table", "a = 1\n", "p.x/y", "{\"in\": 1.5}", "a = 1\n\n[p.\"x/y\"]\nin = 1.5\n");
        row("implied table", "[t.u]\n", "t.a", "1", "[t.u]\n\n[t]\na = 1\n");
        row("inline table", "t = { a = 1 } # c\n", "t.b", "2", "t = { a = 1, b = 2 } # c\n");
        row("remove key", "# top\na = 1 # a\nb = 2\n", "a", "null", "# top\nb = 2\n");
        row("remove table", "a = 1\n\n[t]\nb = 1\n[u]\n[t.v]\nc = 1\n", "t", "null", "a = 1\n[u]\n");
        row("list of tables", "[c]\n[[c.f]]\np = 1\n[[c.f]]\np = 2\n", "c.f", "[7]", "[c]\nf = [7]\n");
    }
    void onlyTheValueChanges() {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, key);
        QFETCH(QByteArray, value);
        QFETCH(QByteArray, after);
        store::KeyPath path;
        for (const QByteArray& step : key.split('.'))
            path.push_back(step.toStdString());
        QCOMPARE(store::spliceToml(before.toStdString(), path, *parseJson(value.toStdString())), after.toStdString());
    }

    void anyRunOfEditsKeepsCommentsAndOtherValues() {
        const std::vector<Json> values = {nullptr, nullptr, 1, 2.5, true, "é \"q\" \\ #\n", Json::array({1, "two"})};
        for (unsigned seed = 0; seed < 40; ++seed) {
            std::mt19937 random(seed);
            QByteArray start = "# one\nx = '''\nü'''\na.x = 1\n\n# two\n[b]\ny = [\n1,\n]\nc = { x = 1, a.y = 2 }\n"
                               "# three\n[c.a]\n[b.a]\n'x' = 1979-05-27";
            std::string text = (seed % 2 ? "\xEF\xBB\xBF" + start.replace("\n", "\r\n") : start).toStdString();
            for (int step = 0; step < 25; ++step) {
                store::KeyPath path;
                for (auto depth = random() % 4; depth > 0; --depth)
                    path.emplace_back(1, "abc"[random() % 3]);
                const Json& value = values[random() % values.size()];
                if (path.empty() || !value.is_null() || random() % 2)
                    path.emplace_back(1, "xy"[random() % 2]);
                const store::TomlDocument before = store::parseToml(text);
                const std::string old_text = std::exchange(text, store::spliceToml(text, path, value));
                const store::TomlDocument after = store::parseToml(text);
                QCOMPARE(after.find(path) ? *after.find(path) : Json(), value);
                for (const char* comment : {"# one", "# two", "# three"})
                    QVERIFY_CONTAINS(text, comment);
                if (before.find(path) && !value.is_null()) {
                    const store::TomlPlace& place = before.places.at(path);
                    QVERIFY(text.starts_with(old_text.substr(0, place.begin)));
                    QVERIFY(text.ends_with(old_text.substr(place.end)));
                }
            }
        }
    }
};

SLOP_TEST(ConfigurationSpliceTest)

} // namespace slop::test

#include "configuration_splice_test.moc"
