#include "protocol/discussions.h"
#include "protocol/projects.h"
#include "protocol/settings.h"
#include "support/test.h"

namespace slop::test {

class BusTest : public QObject {
    Q_OBJECT
private slots:
    void decodingNamesTheField_data() {
        QTest::addColumn<QByteArray>("json");
        QTest::addColumn<QByteArray>("message");
        const auto row = [](const QByteArray& json, const QByteArray& message) {
            QTest::newRow(message) << json << message;
        };
        row("[]", "The value must be an object.");
        row("{}", "`path` is required.");
        row(R"({"path": 1})", "`path` must be a string.");
        row(R"({"path": "a", "view": "x"})", "`view` must be one of");
        row(R"({"path": "a", "slices": [{"start_line": 1.5}]})", "`slices.0.start_line` must be a whole number.");
        row(R"({"path": "a", "slices": [{"start_line": 1e10}]})", "`slices.0.start_line` is out of range.");
        row("{oops", "Not valid JSON");
        row(QByteArray(100'000, '['), "nests deeper than 128");
    }
    void decodingNamesTheField() {
        QFETCH(QByteArray, json);
        QFETCH(QByteArray, message);
        const auto item = fromJsonText<ContextItem>(json.toStdString());
        QVERIFY(!item);
        QVERIFY_CONTAINS(item.error().message, message.toStdString());
    }

    void aValueSurvivesJson() {
        const Json json = *parseJson(
            R"({"path": "a", "view": "slices", "symbols": [], "slices": [{"start_line": 2, "end_line": 3}]})");
        QCOMPARE(toJson(*fromJson<ContextItem>(json)), json);
        QCOMPARE(schemaOf<ContextItem>().at("required"), Json{"path"});
    }

    void authorityIsCheckedBeforeTheHandler() {
        Bus bus;
        int calls = 0;
        bus.answer<OpenProject>(this, [&](const OpenProject&) { ++calls; });
        QCOMPARE(tryCall(bus, OpenProject{"a"}, Principal::Ordinary).error().code, ErrorCode::Forbidden);
        QCOMPARE(calls, 0);
        QVERIFY(tryCall(bus, OpenProject{"a"}, Principal::Approver));
        QCOMPARE(calls, 1);
    }

    void anApproversCommandRefusesAFieldThatItDoesNotKnow() {
        Bus bus;
        bus.answer<OpenProject>(this, [](const OpenProject&) {});
        std::string log;
        for (const Json& fields : {Json{{"path", "a"}}, Json{{"path", "a"}, {"pth", "b"}}})
            bus.routes().at(0)->invoke(fields, Principal::Approver, [&](const Result<Json>& reply) {
                log += reply ? "done. " : reply.error().message;
            });
        QCOMPARE(log, std::string("done. `pth` is not a field of this command."));
    }

    void aCommandEndsWithItsOwner() {
        Bus bus;
        auto owner = std::make_unique<QObject>();
        bus.answer<CancelTurn>(owner.get(), [](const CancelTurn&) {});
        QVERIFY(tryCall(bus, CancelTurn{}));
        owner.reset();
        QVERIFY(!tryCall(bus, CancelTurn{}));
        QVERIFY(bus.routes().empty());
    }

    void everyListenerSeesEventsInOrder() {
        Bus bus;
        bus.subscribe<ProjectOpened>(this, [&](const ProjectOpened&) { bus.publish(Notice{"second"}); });
        std::string log;
        bus.observe(this, [&](const Event& event) { log += std::to_string(event.seq) + dumpJson(event.data()); });
        bus.publish(ProjectOpened{"first"});
        QCOMPARE(log, std::string(R"(1{"path":"first"}2{"text":"second"})"));
    }
};
SLOP_TEST(BusTest)

} // namespace slop::test

#include "bus_test.moc"
