#pragma once

#include "app/desktop.h"
#include "support/scratch.h"
#include "support/test.h"
#include "widgets/panel.h"

class QAbstractButton;

namespace slop::test {

/// The real window, 1280 by 720, and the real host behind it. SLOP_THEME=dark makes it dark.
class TestWindow {
public:
    /// Opens the scratch project. Write its files and configuration first.
    explicit TestWindow(const Scratch& scratch);
    /// Starts as the program does without --project.
    TestWindow();

    Bus& bus() { return workbench_.bus(); }
    runtime::Host& host() { return workbench_.host(); }
    ui::Desktop& desktop() { return desktop_; }
    ui::Shell& shell() { return desktop_.shell(); }

    /// Waits for a visible widget with this object name, in the window or a dialog or popup of it.
    template <class Widget = QWidget>
    Widget* find(const QString& name) {
        auto* widget = dynamic_cast<Widget*>(waitFor(name));
        if (!widget)
            throw std::runtime_error(name.toStdString() + " is another kind of widget.");
        return widget;
    }
    /// Null if there is none now.
    QWidget* visible(const QString& name) const;

    /// Gives the window the keyboard again, as a window manager does when a dialog closes.
    void activate();
    /// Waits until the button is visible and enabled, and clicks it with the mouse.
    void click(const QString& name);
    /// Runs the menu command with this object name, once it is enabled.
    void run(const QString& command);
    /// Types the message into the composer and presses Enter.
    void send(const QString& text);
    /// Sends a message, and waits for its turn to end.
    void ask(const QString& text);
    /// Waits until this many turns have ended since the window opened.
    void waitForTurns(int count);
    int turnsEnded() const { return turns_ended_; }

    /// Saves NAME.png, of the window with its dialogs over it or of one widget, in the folder that SLOP_SCREENSHOTS
    /// names, or else in that of SLOP_IMAGES if the file is there already, as `./dev images` does for docs/images.
    void screenshot(const QString& name, QWidget* widget = nullptr);

private:
    void show();
    QWidget* waitFor(const QString& name) const;

    runtime::Workbench workbench_;
    ui::Desktop desktop_{workbench_};
    int turns_ended_ = 0;
};

} // namespace slop::test
