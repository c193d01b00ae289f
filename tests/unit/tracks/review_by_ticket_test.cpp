#include "bench.h"

namespace slop::test {

class ReviewByTicketTest : public QObject {
    Q_OBJECT
    static ModelScript editing(std::map<std::string, std::pair<std::string, std::string>> edits) {
        return [edits](const ModelQuestion& question) {
            if (question.step > 0)
                return ModelAnswer{"done"};
            if (contains(question.raw, "conflict markers"))
                return callTool("write_file", {{"path", "shared"}, {"content", "resolved\n"}});
            const auto& [from, to] = edits.at(ticketOf(question));
            return callTool("edit_file", {{"path", "shared"}, {"old_text", from}, {"new_text", to}});
        };
    }

private slots:
    void initTestCase() {
        TrackBench bench;
        if (const auto modes = call(bench.bus, GetReviewModes{}); !modes.by_ticket)
            QSKIP(modes.why_not->c_str());
    }

    void eachTicketAsksOnceAndDependantsSeeItsWork() {
        TrackBench bench(writesItsFile,
                         {{".gitignore", "node_modules/\n"}, {"node_modules/dep", "dep"}, {".env", "KEY=1"}});
        bench.scratch.write({{bench.scratch.home() / "diary", "private"}});
        const std::string project = bench.scratch.project().string();
        const std::string confined = "set -e; grep -q dep node_modules/dep; if echo x >node_modules/dep || cat " +
                                     project + "/.env || cat ~/diary || echo x >" + project +
                                     "/node_modules/new; then exit 1; fi";
        const Track track = bench.settle(
            bench.start({ticket("a", {}, confined), ticket("b", {"a"}, "test -f a.txt")}, ReviewMode::Ticket));
        QVERIFY2(track.state == TrackState::Completed, track.tickets[0].reason.value_or("").c_str());
        QCOMPARE(bench.asked, (std::vector<std::string>{"merge", "merge"}));
        QCOMPARE(bench.scratch.read("b.txt"), "b");
        QCOMPARE(bench.scratch.tree().size(), 5U);
        QVERIFY(call(bench.bus, ListKeptWork{}).kept.empty());
    }

    void twoWorkersEditDifferentLinesOfOneFile() {
        TrackBench bench(editing({{"a", {"1", "one"}}, {"b", {"5", "five"}}}), {{"shared", "1\n2\n3\n4\n5\n"}});
        QCOMPARE(bench.settle(bench.start({ticket("a"), ticket("b")}, ReviewMode::Ticket)).state,
                 TrackState::Completed);
        QCOMPARE(bench.scratch.read("shared"), "one\n2\n3\n4\nfive\n");
        QCOMPARE(bench.asked.size(), 2U);
    }

    void aConflictGoesBackToTheWorkerAndThenToTheUser_data() {
        QTest::addColumn<int>("retries");
        QTest::newRow("to the worker") << 1;
        QTest::newRow("to the user") << 0;
    }
    void aConflictGoesBackToTheWorkerAndThenToTheUser() {
        QFETCH(int, retries);
        TrackBench bench(editing({{"a", {"old", "worker"}}}),
                         {{"shared", "old\n"}, {"manual_slop.toml", "mma.max_retries = " + std::to_string(retries)}});
        const std::string id = bench.start({ticket("a")}, ReviewMode::Ticket);
        const Approval stale = bench.nextApproval();
        bench.scratch.write({{"shared", "user\n"}});
        QVERIFY(!tryCall(bench.bus, Decide{stale.id, Decision::Approve, stale.digest}));
        QCOMPARE(statuses(bench.settle(id)), retries ? "a:completed" : "a:blocked");
        QCOMPARE(bench.scratch.read("shared"), retries ? "resolved\n" : "user\n");
        waitUntil([&] { return call(bench.bus, ListKeptWork{}).kept.size() == (retries ? 0U : 1U); });
    }

    void aKilledWorkersWorkIsKeptAndCanBeReviewed() {
        TrackBench bench([](const ModelQuestion& question) {
            return question.step == 0 ? writesItsFile(question) : ModelAnswer{.text = "hm", .held = true};
        });
        bench.start({ticket("a")}, ReviewMode::Ticket);
        waitUntil([&] { return bench.model.held() == 1; });
        call(bench.bus, KillWorker{bench.workers().at(0).uid});
        QCOMPARE(bench.scratch.tree(), Tree{});
        bench.restart();
        const KeptWork kept = call(bench.bus, ListKeptWork{}).kept.at(0);
        QCOMPARE(kept.paths, std::vector<std::string>{"a.txt"});
        call(bench.bus, ReviewKeptWork{kept.id});
        bench.decide(bench.nextApproval());
        QCOMPARE(bench.scratch.tree(), (Tree{{"a.txt", "a"}}));
        waitUntil([&] { return !fs::exists(kept.folder); });
    }
};

SLOP_TEST(ReviewByTicketTest)

} // namespace slop::test

#include "review_by_ticket_test.moc"
