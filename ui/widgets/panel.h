#pragma once

#include "protocol/bus.h"

#include <QWidget>

namespace slop::ui {

/// What the main window offers to the widgets in it. They are all rebuilt when another project opens.
class Shell {
public:
    virtual ~Shell() = default;

    /// The host, as the person at the window.
    virtual const Client& client() const = 0;
    virtual QWidget* window() = 0;
    /// Raises a panel, creating it if need be.
    virtual void showPanel(const QString& id) = 0;
    /// Shows a project's file in the viewer.
    virtual void openFile(const QString& path, int line = 1) = 0;
    /// Adds an action to the window, its menu ("File", "Discussion", "Review", "Tracks", "View" or "Help") and the
    /// command palette. showSettings and its like are found by the action's object name.
    virtual void addCommand(const QString& menu, QAction* action) = 0;
    virtual void addStatusWidget(QWidget* widget) = 0;
};

enum class PanelArea { Left, Centre, Right, Bottom };

/// A docked panel, created when it is first shown.
struct Panel {
    QString id;
    /// Marked with QT_TRANSLATE_NOOP("Panel", ...).
    const char* title;
    PanelArea area;
    QWidget* (*create)(Shell& shell);
};

/// Define one at namespace scope to add a panel, or something that lives as long as the window does, such as the
/// approval dialog's presenter or a menu command.
struct Contribution {
    explicit Contribution(Panel panel) { panels().push_back(std::move(panel)); }
    explicit Contribution(void (*install)(Shell&)) { installers().push_back(install); }

    static std::vector<Panel>& panels() {
        static std::vector<Panel> all;
        return all;
    }
    static std::vector<void (*)(Shell&)>& installers() {
        static std::vector<void (*)(Shell&)> all;
        return all;
    }
};

} // namespace slop::ui
