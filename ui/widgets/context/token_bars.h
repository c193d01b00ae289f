#pragma once

#include "models/context/context_table.h"

#include <QStyledItemDelegate>

namespace slop::ui {

/// How much of the model's window the context and the rest of the request fill.
class WindowMeter : public QWidget {
public:
    WindowMeter();
    void setTokens(std::int64_t context, std::int64_t request, std::optional<std::int64_t> window);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    double context_share_ = 0;
    double request_share_ = 0;
};

/// Draws the table's rows: a file's name before its folder, its view as a switch, and its tokens over a bar.
class ContextRowDelegate : public QStyledItemDelegate {
public:
    ContextRowDelegate(const ContextTable& table, QObject* parent) : QStyledItemDelegate(parent), table_(table) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override;

private:
    const ContextTable& table_;
};

} // namespace slop::ui
