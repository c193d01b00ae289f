#pragma once

#include "widgets/common/quick_pick.h"
#include "widgets/panel.h"

namespace slop::ui {

/// What the window holds while no project is open.
QWidget* makeStartPage(Shell& shell, const Choices& recent_projects);

} // namespace slop::ui
