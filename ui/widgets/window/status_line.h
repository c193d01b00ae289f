#pragma once

#include "models/discussion_model.h"
#include "widgets/panel.h"

namespace slop::ui {

/// What the model is doing, in a word and a shape, and what the discussion has cost.
QWidget* makeStatusLine(Shell& shell, const DiscussionModel& model);

} // namespace slop::ui
