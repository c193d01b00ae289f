#include "dashboard.h"
#include "runtime/host.h"

#include <QTabWidget>

namespace slop::test {

class RecordedEpicTest : public QObject {
    Q_OBJECT
private slots:
    void theDemosEpicGoesThroughAllFourTiers_data() {
        QTest::addColumn<QString>("review");
        QTest::newRow("every step") << "review_by_step";
        QTest::newRow("by ticket") << "review_by_ticket";
    }
    void theDemosEpicGoesThroughAllFourTiers() {
        QFETCH(QString, review);
        const Scratch scratch;
        Dashboard window;
        const bool by_ticket = review == "review_by_ticket";
        if (by_ticket && !call(window.bus(), GetReviewModes{}).by_ticket)
            QSKIP("This system cannot confine commands.");
        const fs::path project = window.host().project();
        window.find("plan_first_epic");
        window.screenshot("tracks_empty");

        window.run("planEpic");
        window.find("question_dialog")
            ->findChild<QPlainTextEdit*>()
            ->setPlainText("Let customers redeem a coupon, and print them a receipt.");
        window.click("question_accept");
        window.retype("idea_title", "Coupons");
        window.screenshot("tracks_epic");
        window.click("accept_tracks");
        window.retype("ticket_title", "Know the coupon codes");
        window.screenshot("tracks_plan");
        QVERIFY(!fs::exists(project / "conductor"));
        window.click("accept_tickets");
        window.awaitStatus("Not started · 0 of 4 done");

        window.startRun(review);
        window.awaitStatus("Running");
        const std::multiset<std::string> asked = window.approveToTheEnd("tracks_" + review);
        window.awaitStatus("Done · 4 of 4 done");
        QCOMPARE(asked.count("merge"), by_ticket ? 4U : 0U);
        QCOMPARE(asked.size(), by_ticket ? 4U : 9U);
        std::multiset<int> tiers;
        for (const WorkerInfo& worker : call(window.bus(), ListWorkers{}).workers)
            tiers.insert(worker.tier);
        QVERIFY(tiers == std::multiset({1, 2, 3, 3, 3, 3, 3, 4}));
        QVERIFY_CONTAINS(scratch.read(project / "shop/cart.py"), "goods - discount(self.coupon, goods)");
        QVERIFY_CONTAINS(scratch.read(project / *window.track().folder / "plan.md"),
                         "- [x] Task: Know the coupon codes");
        QVERIFY_CONTAINS(scratch.read(project / "conductor/tracks.md"), "- [x] **Track: Coupons**");
        window.screenshot("tracks_done");
        window.clickTicket("redeem");
        window.find<QTabWidget>("track_tables")->setCurrentIndex(1);
        window.screenshot("tracks_cost");
    }
};

SLOP_TEST(RecordedEpicTest)

} // namespace slop::test

#include "recorded_epic_test.moc"
