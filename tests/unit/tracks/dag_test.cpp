#include "support/test.h"
#include "tracks/dag.h"

#include <random>

namespace slop::test {

class DagTest : public QObject {
    Q_OBJECT
    using enum TicketStatus;

    /// Such as "a b:a c:a,b".
    static tracks::Dag graph(const QString& text) {
        std::vector<Ticket> tickets;
        for (const QString& entry : text.split(' ')) {
            tickets.push_back({.id = entry.section(':', 0, 0).toStdString()});
            for (const QString& need : entry.section(':', 1).split(',', Qt::SkipEmptyParts))
                tickets.back().depends_on.push_back(need.toStdString());
        }
        return tracks::Dag(tracks::asTodo(tickets));
    }

    static std::vector<TicketState> layered(int count, std::mt19937& random, unsigned needs) {
        std::vector<TicketState> tickets(count);
        for (int index = 0; index < count; ++index) {
            tickets[index].id = std::to_string(index);
            for (auto left = index > 0 ? random() % (needs + 1) : 0; left > 0; --left)
                tickets[index].depends_on.push_back(std::to_string(random() % index));
        }
        std::ranges::shuffle(tickets, random);
        return tickets;
    }

    /// A ticket that waits is blocked exactly when one of its dependencies is.
    static bool isConsistent(const tracks::Dag& dag) {
        return std::ranges::all_of(dag.tickets(), [&](const TicketState& ticket) {
            const bool behind_blocked = std::ranges::any_of(
                ticket.depends_on, [&](const std::string& id) { return dag.at(id).status == Blocked; });
            if (!ticket.blocked_by)
                return ticket.status != Todo || !behind_blocked;
            const TicketState& cause = dag.at(*ticket.blocked_by);
            return behind_blocked && ticket.status == Blocked && cause.status == Blocked && !cause.blocked_by;
        });
    }

private slots:
    void badGraphsAreRefusedByName_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        QTest::newRow("cycle") << "x:a a:b b:c c:a" << "cycle: a → b → c → a.";
        QTest::newRow("itself") << "a:a" << "cycle: a → a.";
        QTest::newRow("unknown") << "a:ghost" << "`a` depends on `ghost`, which is not a ticket.";
        QTest::newRow("repeated") << "a b a" << "Two tickets have the id `a`.";
        QTest::newRow("empty id") << "a :a" << "one line of 1 to 100 bytes";
    }
    void badGraphsAreRefusedByName() {
        QFETCH(QString, text);
        QFETCH(QString, message);
        QVERIFY_CONTAINS(attempt([&] { return graph(text); }).error().message, message.toStdString());
    }

    void blockedCascadesWithItsReasonAndRetryReopens() {
        tracks::Dag dag = graph("a b:a c:b free");
        dag.setStatus("a", Blocked, "It broke.\nA long log");
        QCOMPARE(*dag.at("c").reason, "Waits for `a`. It broke.");
        QCOMPARE(dag.nextReady()->id, "free");
        QCOMPARE(dag.takeChanged().size(), 3U);
        dag.retry("c");
        QCOMPARE(dag.at("c").status, Todo);
        QCOMPARE(dag.nextReady()->id, "a");
    }

    void theLongestChainStartsFirst() { QCOMPARE(graph("short a b:a c:b").nextReady()->id, "a"); }

    void removingATicketKeepsTheOrderAroundIt() {
        tracks::Dag dag = graph("a b:a c:b,a");
        dag.remove("b");
        QCOMPARE(dag.at("c").depends_on, std::vector<std::string>{"a"});
    }

    void noGraphAndNoOrderOfEventsStallsIt() {
        for (unsigned seed = 0; seed < 150; ++seed) {
            std::mt19937 random(seed);
            const int count = 1 + static_cast<int>(random() % 20);
            tracks::Dag dag(layered(count, random, 3));
            const auto any = [&] { return std::to_string(random() % count); };
            std::vector<std::string> running;
            for (int meddling = 15; dag.nextReady() || !running.empty();) {
                if (const auto choice = random() % 8; choice == 0 && meddling-- > 0) {
                    Ticket changed = dag.at(any());
                    changed.depends_on = {any()};
                    const std::vector<TicketState> before = dag.tickets();
                    QVERIFY(attempt([&] { dag.put(changed); }) || dag.tickets() == before);
                } else if (const std::string id = any();
                           choice == 1 && dag.at(id).status == Blocked && meddling-- > 0) {
                    dag.retry(id);
                } else if (const TicketState* ready = dag.nextReady(); ready && (running.empty() || choice < 5)) {
                    for (const std::string& need : ready->depends_on)
                        QCOMPARE(dag.at(need).status, Completed);
                    dag.setStatus(running.emplace_back(ready->id), InProgress);
                } else {
                    std::swap(running[random() % running.size()], running.back());
                    dag.setStatus(running.back(), random() % 4 ? Completed : Blocked);
                    running.pop_back();
                }
                QVERIFY2(isConsistent(dag), QByteArray::number(seed));
            }
            for (const TicketState& ticket : dag.tickets())
                QVERIFY(ticket.status == Completed || ticket.status == Blocked);
        }
    }

    void tenThousandTicketsInOneChainCascade() {
        std::mt19937 random(1);
        std::vector<TicketState> tickets = layered(10'000, random, 3);
        for (TicketState& ticket : tickets)
            if (ticket.id != "0")
                ticket.depends_on.push_back(std::to_string(std::stoi(ticket.id) - 1));
        tracks::Dag dag(std::move(tickets));
        dag.setStatus("0", Blocked, "It broke.");
        QCOMPARE(dag.takeChanged().size(), 10'000U);
        const Result<> closed = attempt([&] { dag.put({.id = "0", .depends_on = {"9999"}}); });
        QVERIFY(closed.error().message.size() < 1000);
    }
};

SLOP_TEST(DagTest)

} // namespace slop::test

#include "dag_test.moc"
