#pragma once

#include "widgets/window/docks.h"

class QSettings;

namespace slop::ui {

/// The named arrangements of the panels. Each keeps what the user made of it, from one run to the next.
class Layouts : public QObject {
    Q_OBJECT
public:
    /// Adds its commands and switches to the shell, and restores the layout that was in use.
    Layouts(Shell& shell, Docks& docks, QSettings& memory);

    const QString& current() const { return current_; }
    /// Answers whether there is such a layout.
    bool use(const QString& name);
    void remember();

private:
    void restore();

    Docks& docks_;
    QSettings& memory_;
    QString current_;
    std::map<QString, QAction*> switches_;
};

} // namespace slop::ui
