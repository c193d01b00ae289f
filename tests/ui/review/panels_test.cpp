#include "api/server.h"
#include "bench.h"
#include "protocol/discussions.h"
#include "protocol/projects.h"
#include "protocol/settings.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QTabWidget>
#include <QTimer>
#include <QTreeView>

using namespace slop;
using namespace slop::test;

namespace {

QAbstractItemModel* checkedModel(Bench& bench, const QString& name) {
    QAbstractItemModel* model = bench.find<QTreeView>(name)->model();
    new QAbstractItemModelTester(model, model);
    return model;
}

} // namespace

class ReviewPanelsTest : public QObject {
    Q_OBJECT
private slots:
    void anUnknownPriceIsNeverZero() {
        Bench bench;
        bench.window->shell().showPanel("usage");
        call(bench.window->bus(), SendMessage{"One"});
        waitUntil([&] { return bench.label("usage_requests") == "1"; });
        QCOMPARE(bench.label("usage_cost"), "price unknown");
        QCOMPARE(bench.label("usage_hit_rate"), "90%");

        call(bench.window->bus(), ChangeSettings{SettingsFile::User,
                                                 {{{"prices", ModelServer::model},
                                                   {{"input", 1000}, {"output", 2000}, {"cache_read", 100}}}}});
        call(bench.window->bus(), SendMessage{"Two", {}, true});
        waitUntil([&] { return bench.label("usage_requests") == "2"; });
        QCOMPARE(bench.label("usage_cost"), "$0.29 + 1 unpriced");
        QAbstractItemModel* rows = checkedModel(bench, "usage_table");
        const int cost = rows->columnCount() - 1;
        QCOMPARE(rows->index(0, cost).data(), "$0.29");
        QCOMPARE(rows->index(1, cost).data(), "price unknown");
        bench.window->screenshot("usage");

        bench.find<QComboBox>("usage_measure")->setCurrentText("Cost");
        for (const auto& [grouping, name] : {std::pair{"By model", ModelServer::model}, {"By discussion", "One"}}) {
            bench.find<QComboBox>("usage_grouping")->setCurrentText(grouping);
            waitUntil([&, name = name] { return rows->rowCount() == 1 && rows->index(0, 1).data() == name; });
            QCOMPARE(rows->index(0, cost).data(), "$0.29 + 1 unpriced");
        }
        bench.window->screenshot("usage-cost");
    }

    void diagnosticsShowLogsAndRequestsAndRestWhenHidden() {
        Bench bench;
        api::Server server(bench.window->bus(), {.port = 0});
        server.start().check();
        call(bench.window->bus(), SendMessage{"A telling phrase"});
        bench.window->bus().publish(Notice{"<b>Something</b> to know"});
        bench.window->shell().showPanel("diagnostics");
        QAbstractItemModel* log = checkedModel(bench, "message_log");
        QVERIFY(!log->match(log->index(0, 2), Qt::DisplayRole, "<b>Something</b> to know").isEmpty());
        auto* tabs = bench.find<QTabWidget>("diagnostics_tabs");
        tabs->setCurrentIndex(1);
        QAbstractItemModel* traffic = checkedModel(bench, "traffic_list");
        waitUntil([&] { return traffic->rowCount() == 1 && contains(bench.shownText(), "A telling phrase"); });
        QVERIFY(!contains(bench.shownText(), ModelServer::key));
        waitUntil([&] { return bench.label("threads") != "–"; });
        bench.window->screenshot("diagnostics");

        const QList<QTimer*> timers = tabs->parentWidget()->findChildren<QTimer*>();
        QVERIFY(std::ranges::any_of(timers, &QTimer::isActive));
        bench.window->shell().showPanel("discussion");
        QVERIFY(std::ranges::none_of(timers, &QTimer::isActive));
    }
};

SLOP_TEST(ReviewPanelsTest)
#include "panels_test.moc"
