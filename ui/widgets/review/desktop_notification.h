#pragma once

#include <QWidget>

namespace slop::ui {

/// Calls the user back to a window. Desktops interpret markup in `text`, so it must hold nothing that a model wrote.
void notifyDesktop(QWidget* window, const QString& text);

} // namespace slop::ui
