#include "widgets/review/desktop_notification.h"

#include <QApplication>
#include <QProcess>
#include <QStandardPaths>
#include <QSystemTrayIcon>
#include <QTimer>

namespace slop::ui {

void notifyDesktop(QWidget* window, const QString& text) {
    constexpr int shown_ms = 10'000;
    const QString title = "Manual Slop";
    QApplication::alert(window);

    if (QSystemTrayIcon::isSystemTrayAvailable()) {
        auto* icon = new QSystemTrayIcon(window->windowIcon(), window);
        QObject::connect(icon, &QSystemTrayIcon::messageClicked, window, &QWidget::activateWindow);
        icon->show();
        icon->showMessage(title, text, QSystemTrayIcon::Information, shown_ms);
        QTimer::singleShot(shown_ms, icon, &QObject::deleteLater);
    } else if (const QString sender = QStandardPaths::findExecutable("notify-send"); !sender.isEmpty()) {
        QProcess::startDetached(sender, {"--app-name", title, title, text});
    }
}

} // namespace slop::ui
