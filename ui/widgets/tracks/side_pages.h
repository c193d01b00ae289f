#pragma once

#include "widgets/panel.h"

namespace slop::ui {

/// The workers that belong to no track, and a way to start one.
QWidget* makeLooseWorkersPage(Shell& shell);
/// Unmerged work in private copies. `counted` hears how much there is.
QWidget* makeKeptWorkPage(Shell& shell, std::function<void(int)> counted);

} // namespace slop::ui
