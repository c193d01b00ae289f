#pragma once

#include "support/model_server.h"
#include "ui_support/window.h"
#include "widgets/discussion/discussion_page.h"

#include <QLineEdit>
#include <QMenu>

namespace slop::test {

/// The real window on a small project, with a scripted model.
struct Studio {
    explicit Studio(ModelScript script = inOrder(), const std::string& more_configuration = {}, const Tree& files = {})
        : model(std::move(script)) {
        scratch.write({{"src/cart.py", "class Cart:\n    def total(self):\n        return 0\n"},
                       {"README.md", "A shop.\n"},
                       {".env", "A=1\n"}});
        scratch.write(files);
        scratch.configure(model.config() + more_configuration);
        reopen();
    }

    void reopen() { window.emplace(scratch); }
    TestWindow* operator->() { return &*window; }
    Discussion discussion() { return call(window->bus(), GetDiscussion{}); }
    QPlainTextEdit* input() { return window->find<QPlainTextEdit>("ai_input"); }
    ui::TranscriptView* transcript() { return window->find<ui::TranscriptView>("transcript"); }
    QString transcriptText() { return transcript()->selectAll(), transcript()->selectedText(); }
    QString bannerText(const QString& name) { return window->find<ui::Banner>(name)->text(); }

    /// Types into the open quick pick, waits for this first choice and takes it.
    void pick(const QString& typed, const QString& first_choice) {
        QWidget* popup = window->find("quick_pick");
        auto* list = popup->findChild<QListWidget*>();
        QTest::keyClicks(popup->findChild<QLineEdit*>(), typed);
        waitUntil([&] { return list->count() > 0 && list->item(0)->text().contains(first_choice); });
        window->screenshot("pick_" + QString(typed).remove(QRegularExpression("\\W")));
        QTest::keyClick(popup->findChild<QLineEdit*>(), Qt::Key_Return);
        window->activate();
    }

    void chooseFromMenu(const QString& menu_name, const QString& item) {
        auto* menu = window->find<QMenu>(menu_name);
        const QList<QAction*> actions = menu->actions();
        const auto action =
            std::ranges::find_if(actions, [&](const QAction* one) { return one->text().startsWith(item); });
        if (action == actions.end())
            throw std::runtime_error("The menu has no " + item.toStdString());
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
    }

    /// Right-clicks the entry that holds `text`, and waits for the item to open another branch or discussion.
    void reviseEntry(const QString& text, const QString& item) {
        const std::int64_t before = discussion().discussion.branch;
        openEntryMenu(text);
        chooseFromMenu("entry_menu", item);
        waitUntil([&] { return discussion().discussion.branch != before; });
        discussion();
    }

    void openEntryMenu(const QString& text) {
        if (!transcript()->find(text, false, false))
            throw std::runtime_error("The transcript has no " + text.toStdString());
        QContextMenuEvent event(QContextMenuEvent::Mouse, transcript()->selectionPoint(),
                                transcript()->mapToGlobal(transcript()->selectionPoint()));
        QCoreApplication::sendEvent(transcript()->viewport(), &event);
    }

    Scratch scratch;
    ModelServer model;
    std::optional<TestWindow> window;
};

} // namespace slop::test
