#include "widgets/window/layouts.h"

#include "widgets/common/commands.h"
#include "widgets/common/controls.h"

#include <QActionGroup>
#include <QSettings>

namespace slop::ui {
namespace {

DockLayout defaultLayout(const QString& name) {
    const AreaLayout files{{"project", "discussions"}, "project", 230};
    const AreaLayout discussion{{"discussion"}};
    const AreaLayout bottom{.size = 240};
    if (name == "review")
        return {{files.panels, "project", 230, true}, discussion, {{"changes", "grants"}, "changes", 680}, bottom};
    if (name == "tracks")
        return {{files.panels, "project", 230, true},
                {{"discussion", "tracks"}, "tracks"},
                {{"changes", "context"}, "changes", 340, true},
                bottom};
    return {files, discussion, {{"context", "changes"}, "context", 330}, bottom};
}

} // namespace

Layouts::Layouts(Shell& shell, Docks& docks, QSettings& memory) : QObject(&docks), docks_(docks), memory_(memory) {
    const std::pair<QString, QString> layouts[] = {
        {"discuss", tr("Discuss")}, {"review", tr("Review")}, {"tracks", tr("Tracks")}};
    auto* group = new QActionGroup(this);
    auto* bar = new QWidget;
    bar->setLayout(makeRow({}, 0, 2));
    for (const auto& [name, title] : layouts) {
        const CommandSpec spec{"View", "layout_" + name, tr("Layout: %1").arg(title),
                               tr("Ctrl+%1").arg(switches_.size() + 1)};
        QAction* action = switches_[name] = addCommand(shell, this, spec, [this, chosen = name] { use(chosen); });
        action->setCheckable(true);
        action->setIconText(title);
        group->addAction(action);
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        bar->layout()->addWidget(button);
    }
    shell.addStatusWidget(bar);
    addCommand(shell, this, {"View", "resetLayout", tr("Reset this layout")},
               [this] { docks_.restore(defaultLayout(current_)); });
    current_ = memory.value("layout").toString();
    if (!switches_.contains(current_))
        current_ = "discuss";
    restore();
}

bool Layouts::use(const QString& name) {
    if (!switches_.contains(name))
        return false;
    remember();
    current_ = name;
    restore();
    return true;
}

void Layouts::remember() {
    DockLayout layout = docks_.save();
    // The viewer would come back empty.
    for (AreaLayout& area : layout)
        std::erase(area.panels, "viewer");
    memory_.setValue("layout", current_);
    memory_.setValue("layouts/" + current_, QString::fromStdString(dumpJson(toJson(layout))));
}

void Layouts::restore() {
    const auto saved = fromJsonText<DockLayout>(memory_.value("layouts/" + current_).toString().toStdString());
    docks_.restore(saved ? *saved : defaultLayout(current_));
    switches_.at(current_)->setChecked(true);
}

} // namespace slop::ui
