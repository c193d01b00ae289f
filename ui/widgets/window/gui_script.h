#pragma once

#include "protocol/gui.h"
#include "widgets/discussion/composer.h"
#include "widgets/window/layouts.h"

namespace slop::ui {

/// Answers POST /api/gui. It never looks a widget up or clicks one, since a widget acts as the person at the window:
/// each item is listed here, and reaches the host only as the ordinary principal.
class GuiScript : public QObject {
public:
    GuiScript(Shell& shell, const DiscussionModel& model, Composer& composer, Layouts& layouts);

private:
    struct Item {
        std::function<std::string()> get;
        std::function<void(const std::string&, Done<>)> set;
        std::function<void(Done<>)> click;
        std::function<void()> show;

        std::vector<GuiAction> actions() const;
    };

    template <class Command>
    void call(const Command& command, const Done<>& done);
    void drive(const DriveGui& command, const Done<DriveGui::Reply>& done);

    Client ordinary_;
    std::map<std::string, Item> items_;
};

} // namespace slop::ui
