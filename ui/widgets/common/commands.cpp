#include "widgets/common/commands.h"

namespace slop::ui {

QAction* addCommand(Shell& shell, QObject* owner, const CommandSpec& spec, std::function<void()> run) {
    auto* action = new QAction(spec.text, owner);
    action->setObjectName(spec.name);
    action->setShortcut(spec.shortcut);
    QObject::connect(action, &QAction::triggered, owner, std::move(run));
    shell.addCommand(spec.menu, action);
    return action;
}

void triggerCommand(Shell& shell, const QString& name, const QVariant& data) {
    const QList<QAction*> actions = shell.window()->actions();
    if (const auto action = std::ranges::find(actions, name, &QAction::objectName); action != actions.end()) {
        (*action)->setData(data);
        (*action)->trigger();
        (*action)->setData({});
    }
}

} // namespace slop::ui
