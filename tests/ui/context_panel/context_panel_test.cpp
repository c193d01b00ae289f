#include "protocol/context.h"
#include "support/model_server.h"
#include "ui_support/window.h"
#include "widgets/common/code_view.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QTreeView>

namespace slop::test {
namespace {

struct ContextWindow {
    explicit ContextWindow(const Tree& project) {
        scratch.write(project);
        scratch.configure(model.config() + "context_window = 32000\n");
        window.emplace(scratch);
        window->shell().showPanel("context");
    }

    QTreeView* files() { return window->find<QTreeView>("context_files"); }

    /// Such as "a.py=Full b.py=Off".
    void waitForRows(const QString& expected) {
        const QAbstractItemModel* table = files()->model();
        const auto rows = [table] {
            QStringList texts;
            for (int row = 0; row < table->rowCount(); ++row)
                texts.append(table->index(row, 0).data().toString() + "=" + table->index(row, 1).data().toString());
            return texts.join(' ');
        };
        if (!attempt([&] { waitUntil([&] { return rows() == expected; }); }))
            throw std::runtime_error("The rows are " + rows().toStdString());
    }

    void clickCell(int row, int column) {
        QTest::mouseClick(files()->viewport(), Qt::LeftButton, {},
                          files()->visualRect(files()->model()->index(row, column)).center());
    }

    static void pick(const QString& text) {
        waitUntil([] { return QApplication::activePopupWidget() != nullptr; });
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        for (QAction* action : menu->actions())
            if (action->text() == text)
                return QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
        throw std::runtime_error("The menu has no " + text.toStdString());
    }

    void answer(const QString& text) {
        window->find<QLineEdit>("question_text")->setText(text);
        window->click("question_accept");
    }

    Scratch scratch;
    ModelServer model;
    std::optional<TestWindow> window;
};

const std::string cart_module = "class Cart:\n    def total(self):\n" +
                                QByteArray("        self.sum += price * count\n").repeated(60).toStdString();

} // namespace

class ContextPanelTest : public QObject {
    Q_OBJECT
private slots:
    void filesAreAddedSwitchedAndRemoved() {
        ContextWindow app({{"shop/cart.py", cart_module}, {"shop/tax.py", "RATE = 1\n"}});
        app.window->click("context_add");
        ContextWindow::pick("Path or glob…");
        app.answer("shop/*.py");
        app.waitForRows("shop/*.py=Full shop/cart.py=Full shop/tax.py=Full");
        const QAbstractItemModelTester tester(app.files()->model());
        const int full = app.files()->model()->index(1, 2).data().toInt();

        app.clickCell(1, 1);
        ContextWindow::pick("Skeleton");
        app.waitForRows("shop/*.py=Full shop/cart.py=Skeleton shop/tax.py=Full");
        QVERIFY(app.files()->model()->index(1, 2).data().toInt() < full / 5);

        app.clickCell(1, 1);
        ContextWindow::pick("Lines…");
        app.answer("1-2, 5");
        app.waitForRows("shop/*.py=Full shop/cart.py=Lines shop/tax.py=Full");

        app.clickCell(2, 1);
        ContextWindow::pick("Remove");
        app.waitForRows("shop/*.py=Full shop/cart.py=Lines shop/tax.py=Off");
        waitUntil(
            [&] { return app.window->find<QLabel>("context_request_total")->text().contains("of the model's 32"); });
    }

    void aBudgetAndAPresetAreSet() {
        ContextWindow app({{"cart.py", cart_module},
                           {"tax.py", cart_module},
                           {"manual_slop.toml", "[context]\nfiles = [\"cart.py\", \"tax.py\"]\n"}});
        app.waitForRows("cart.py=Full tax.py=Full");
        app.window->click("context_budget");
        app.answer("a lot");
        app.answer("700");
        app.waitForRows("cart.py=Full tax.py=Skeleton");
        QVERIFY(app.window->find<QLabel>("context_total")->text().contains("budget 700"));

        app.window->click("context_presets");
        ContextWindow::pick("Save as a preset…");
        app.answer("both");
        waitUntil([&] { return contains(app.scratch.read("manual_slop.toml"), "both"); });
        app.window->click("context_add");
        ContextWindow::pick("Remove everything");
        waitUntil([&] { return !app.window->visible("context_files"); });
        app.window->click("context_presets");
        ContextWindow::pick("both");
        app.waitForRows("cart.py=Full tax.py=Skeleton");
    }

    void aDroppedSecretWaitsToBeLetThrough() {
        ContextWindow app({{"<b>keys.py", "\nKEY = 'ghp_" + std::string(36, 'a') + "'\n"}});
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(platform::toQString(app.scratch.project() / "<b>keys.py"))});
        QWidget* panel = app.window->find("context_add")->parentWidget();
        QDragEnterEvent enter({}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(panel, &enter);
        QApplication::sendEvent(panel, &drop);
        QVERIFY_CONTAINS(
            app.window->find<QListView>("context_skipped")->model()->index(0, 0).data().toString().toStdString(),
            "<b>keys.py is withheld: line 2");
        waitUntil([&] { return !app.window->find("context_allow_secret")->visibleRegion().isEmpty(); });
        app.window->click("context_allow_secret");
        QVERIFY(call(app.window->bus(), GetContext{}).files.empty());
        app.window->click("question_accept");
        waitUntil([&] { return !app.window->visible("context_skipped"); });
        QCOMPARE(call(app.window->bus(), GetContext{}).files.size(), 1U);
    }

    void theRequestsShownAreTheRequestsSent() {
        ContextWindow app(
            {{"shop/cart.py", cart_module},
             {"shop/tax.py", "RATE = 1\n"},
             {"shop/orders/export.py", cart_module},
             {"shop/.env", ""},
             {"shop/logo.png", ""},
             {"AGENTS.md", "Run the tests.\n"},
             {"manual_slop.toml",
              "[context]\nfiles = [\"shop\", { path = \"shop/orders/export.py\", view = \"skeleton\" }]\n"}});
        app.window->ask("Why is the total wrong?");
        app.window->find("context_request_total");
        app.window->screenshot("context");
        app.window->click("context_show_request");
        auto* text = app.window->find<ui::CodeView>("request_text");
        waitUntil([&] { return text->code().contains("│ class Cart:\n") && text->code().contains("done"); });
        app.window->screenshot("request");

        auto* choice = app.window->find<QComboBox>("request_choice");
        waitUntil([&] { return choice->count() == 2; });
        choice->setCurrentIndex(1);
        waitUntil([&] { return text->code().contains("Why is the total wrong?"); });
        app.window->click("request_copy");
        QCOMPARE(QGuiApplication::clipboard()->text().toStdString(), app.model.requests.at(0).raw);
    }
};
SLOP_TEST(ContextPanelTest)

} // namespace slop::test

#include "context_panel_test.moc"
