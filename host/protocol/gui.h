#pragma once

#include "protocol/command.h"

// The window handles these. Whatever they cause runs with the caller's authority, never the person's, so only widgets
// that decide, grant, undo and configure nothing are reachable by name.
namespace slop {

enum class GuiAction { SetValue, GetValue, Click, ShowPanel };
SLOP_ENUM(GuiAction, "set_value", "get_value", "click", "show_panel")

/// NotFound for an unknown item, Invalid for an action or value that does not suit it, Conflict while it is disabled.
struct DriveGui {
    static constexpr CommandInfo info{"POST", "/api/gui", "Set, read or click a named widget, or show a panel"};
    struct Reply {
        /// The item's value afterwards, if it has one.
        Json value;
        SLOP_FIELDS(value)
    };
    GuiAction action = GuiAction::GetValue;
    /// Such as "ai_input" or "btn_gen_send", or a panel's id.
    std::string item;
    Json value;
    SLOP_FIELDS(action, item, value)
};

struct GuiItem {
    std::string item;
    std::vector<GuiAction> actions;
    SLOP_FIELDS(item, actions)
};

struct ListGuiItems {
    static constexpr CommandInfo info{"GET", "/api/gui/items", "The widgets and panels that scripts can name"};
    struct Reply {
        std::vector<GuiItem> items;
        SLOP_FIELDS(items)
    };
};

} // namespace slop
