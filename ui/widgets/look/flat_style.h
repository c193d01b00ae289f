#pragma once

#include <QStyle>

namespace slop::ui::theme {

/// Fusion, without its gradients and bevels. A button whose property "primary" is true takes the accent colour.
QStyle* makeFlatStyle();

/// A rounded rectangle with a one-pixel outline, which may be transparent.
void paintCard(QPainter& painter, const QRectF& area, const QColor& fill, const QColor& outline);

} // namespace slop::ui::theme
