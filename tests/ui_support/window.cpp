#include "ui_support/window.h"

#include "protocol/discussions.h"
#include "widgets/theme.h"

#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QPainter>
#include <QPlainTextEdit>

namespace slop::test {
namespace {

/// On Linux, that is the way to the user's keychain, notifications and colour scheme.
[[maybe_unused]] const bool cut_off_from_session_bus = qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=/dev/null");

} // namespace

TestWindow::TestWindow(const Scratch& scratch) {
    desktop_.open(platform::toQString(scratch.project())).check();
    show();
    call(bus(), GetDiscussion{});
}

TestWindow::TestWindow() {
    desktop_.resume();
    show();
}

void TestWindow::show() {
    bus().subscribe<TurnEnded>(&desktop_, [this](const TurnEnded&) { ++turns_ended_; });
    if (qEnvironmentVariable("SLOP_THEME") == "dark")
        desktop_.systemScheme().setDark(true);
    desktop_.setWindowState(Qt::WindowNoState);
    desktop_.resize(1280, 720);
    desktop_.show();
    activate();
}

void TestWindow::activate() {
    QCoreApplication::processEvents();
    // A popup that is still closing can take the focus with it, so one request may not be enough.
    waitUntil([&] {
        if (QGuiApplication::focusWindow() != desktop_.windowHandle())
            desktop_.activateWindow();
        return desktop_.isActiveWindow() && QGuiApplication::focusWindow() == desktop_.windowHandle();
    });
}

QWidget* TestWindow::visible(const QString& name) const {
    for (QWidget* widget : desktop_.findChildren<QWidget*>(name))
        if (widget->isVisible())
            return widget;
    return nullptr;
}

QWidget* TestWindow::waitFor(const QString& name) const {
    if (!attempt([&] { waitUntil([&] { return visible(name) != nullptr; }); }))
        throw std::runtime_error("No widget named " + name.toStdString() + " became visible.");
    return visible(name);
}

void TestWindow::click(const QString& name) {
    waitUntil([&] { return waitFor(name)->isEnabled(); });
    QTest::mouseClick(visible(name), Qt::LeftButton);
}

void TestWindow::run(const QString& command) {
    const QList<QAction*> actions = shell().window()->actions();
    const auto action = std::ranges::find(actions, command, &QAction::objectName);
    if (action == actions.end())
        throw std::runtime_error("There is no command " + command.toStdString() + ".");
    waitUntil([&] { return (*action)->isEnabled(); });
    (*action)->trigger();
}

void TestWindow::send(const QString& text) {
    auto* input = find<QPlainTextEdit>("ai_input");
    input->insertPlainText(text);
    QTest::keyClick(input, Qt::Key_Return);
}

void TestWindow::ask(const QString& text) {
    const int before = turns_ended_;
    send(text);
    waitForTurns(before + 1);
}

void TestWindow::waitForTurns(int count) {
    waitUntil([&] { return turns_ended_ >= count; });
}

void TestWindow::screenshot(const QString& name, QWidget* widget) {
    const QString folder = qEnvironmentVariable("SLOP_SCREENSHOTS", qEnvironmentVariable("SLOP_IMAGES"));
    const QString file = folder + '/' + name + ".png";
    if (folder.isEmpty() || (!qEnvironmentVariableIsSet("SLOP_SCREENSHOTS") && !QFile::exists(file)))
        return;
    // Lets highlighting and estimates arrive; no assertion depends on it.
    QTest::qWait(900);
    QPixmap image = (widget ? widget : &desktop_)->grab();
    QPainter painter(&image);
    for (QWidget* over : widget ? QWidgetList() : desktop_.findChildren<QWidget*>()) {
        if (!over->isWindow() || !over->isVisible())
            continue;
        QRect area(desktop_.mapFromGlobal(over->mapToGlobal(QPoint())), over->size());
        if (qobject_cast<QDialog*>(over)) {
            painter.fillRect(desktop_.rect(), QColor(0, 0, 0, 70));
            area.moveCenter(desktop_.rect().center());
        }
        painter.fillRect(area.adjusted(-1, -1, 1, 1), ui::theme::colour(ui::theme::Colour::Border));
        painter.drawPixmap(area, over->grab());
    }
    painter.end();
    if (!QDir().mkpath(folder) || !image.save(file))
        throw std::runtime_error("The screenshot could not be saved.");
}

} // namespace slop::test
