#pragma once

#include "widgets/panel.h"

#include <QAction>

namespace slop::ui {

struct CommandSpec {
    QString menu;
    /// The action's object name.
    QString name;
    QString text;
    QKeySequence shortcut;
};

/// Adds a menu command that lives as long as `owner`.
QAction* addCommand(Shell& shell, QObject* owner, const CommandSpec& spec, std::function<void()> run);

/// Runs the command with this object name, if it is enabled. `data` is its QAction::data() meanwhile.
void triggerCommand(Shell& shell, const QString& name, const QVariant& data = {});

} // namespace slop::ui
