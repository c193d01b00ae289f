#pragma once

#include "widgets/panel.h"

namespace slop::ui {

/// Follows a link that the user clicked. Only the web and mail are handed to the desktop. Anything else is a file for
/// the viewer, which reads under the path policy.
Result<> openLink(Shell& shell, const QString& target);

} // namespace slop::ui
