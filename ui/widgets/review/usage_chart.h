#pragma once

#include "models/review/usage_rows.h"

#include <QWidget>

namespace slop::ui {

/// A bar for each row: its tokens, stacked by kind, or its cost. A bar whose price is unknown is hatched, not absent.
class UsageChart : public QWidget {
    Q_OBJECT
public:
    UsageChart();
    void setRows(std::vector<UsageRow> rows, bool as_cost);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    QRectF plot() const;
    /// As many as fit: the newest requests, oldest first, or the dearest groups.
    std::vector<const UsageRow*> shownRows() const;
    QRectF slot(std::size_t index, std::size_t count) const;
    void paintLegend(QPainter& painter) const;
    void paintBar(QPainter& painter, const UsageTotals& totals, const QRectF& bar, double highest) const;

    std::vector<UsageRow> rows_;
    bool as_cost_ = false;
};

/// Such as "$1.25", "price unknown" and "$1.25 + 2 unpriced".
QString totalCostText(const UsageTotals& totals);

} // namespace slop::ui
