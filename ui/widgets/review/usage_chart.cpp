#include "widgets/review/usage_chart.h"

#include "widgets/common/controls.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace slop::ui {
namespace {

struct TokenSeries {
    const char* name;
    std::int64_t UsageTotals::* count;
    theme::Colour colour;
};

constexpr TokenSeries token_series[] = {
    {QT_TRANSLATE_NOOP("slop::ui::UsageChart", "Cache read"), &UsageTotals::cache_read_tokens, theme::Colour::Success},
    {QT_TRANSLATE_NOOP("slop::ui::UsageChart", "Cache write"), &UsageTotals::cache_write_tokens,
     theme::Colour::Warning},
    {QT_TRANSLATE_NOOP("slop::ui::UsageChart", "Input"), &UsageTotals::input_tokens, theme::Colour::Accent},
    {QT_TRANSLATE_NOOP("slop::ui::UsageChart", "Output"), &UsageTotals::output_tokens, theme::Colour::Muted},
};

constexpr qreal chart_axis_width = 56;
constexpr qreal widest_bar = 36;

QBrush unpricedBrush() {
    return {theme::colour(theme::Colour::Text), Qt::BDiagPattern};
}

} // namespace

QString totalCostText(const UsageTotals& totals) {
    if (totals.cost_usd || totals.unpriced_requests == totals.requests)
        return costText(totals.cost_usd);
    return UsageChart::tr("%1 + %2 unpriced").arg(costText(totals.known_cost_usd)).arg(totals.unpriced_requests);
}

UsageChart::UsageChart() {
    setObjectName("usage_chart");
    setAccessibleName(tr("A chart of the table below"));
    setFont(theme::smallFont());
    setFixedHeight(190);
}

void UsageChart::setRows(std::vector<UsageRow> rows, bool as_cost) {
    rows_ = std::move(rows);
    as_cost_ = as_cost;
    update();
}

QRectF UsageChart::plot() const {
    const qreal line = fontMetrics().height() + theme::tight;
    return QRectF(rect()).adjusted(chart_axis_width, line + theme::gap, -theme::gap, -line);
}

std::vector<const UsageRow*> UsageChart::shownRows() const {
    const bool requests = !rows_.empty() && rows_.front().request;
    const auto fitting = std::size_t(std::max(plot().width(), 0.0) / (requests ? 5 : 70));
    std::vector<const UsageRow*> shown;
    for (std::size_t index = 0; index < std::min(rows_.size(), fitting); ++index)
        shown.push_back(&rows_[index]);
    if (requests)
        std::ranges::reverse(shown);
    return shown;
}

QRectF UsageChart::slot(std::size_t index, std::size_t count) const {
    const qreal width = std::min(plot().width() / qreal(count), rows_.front().request ? widest_bar : 220);
    return {plot().left() + qreal(index) * width, plot().top(), width, plot().height()};
}

void UsageChart::paintLegend(QPainter& painter) const {
    int x = int(chart_axis_width);
    const auto entry = [&](const QBrush& brush, const QString& name) {
        const int side = fontMetrics().ascent();
        painter.fillRect(QRect(x, 2, side, side), brush);
        painter.drawText(x + side + theme::tight, side + 1, name);
        x += side + fontMetrics().horizontalAdvance(name) + theme::wide;
    };
    if (as_cost_) {
        entry(theme::colour(theme::Colour::Accent), tr("Cost"));
        entry(unpricedBrush(), tr("Price unknown"));
    } else {
        for (const TokenSeries& series : token_series)
            entry(theme::colour(series.colour), tr(series.name));
    }
}

void UsageChart::paintBar(QPainter& painter, const UsageTotals& totals, const QRectF& bar, double highest) const {
    qreal bottom = bar.bottom();
    const auto stack = [&](double value, theme::Colour colour) {
        const qreal height = bar.height() * value / highest;
        bottom -= height;
        painter.fillRect(QRectF(bar.left(), bottom, bar.width(), height), theme::colour(colour));
    };
    if (as_cost_) {
        stack(totals.known_cost_usd, theme::Colour::Accent);
        if (!totals.cost_usd)
            painter.fillRect(bar, unpricedBrush());
    } else {
        for (const TokenSeries& series : token_series)
            stack(double(totals.*series.count), series.colour);
    }
}

void UsageChart::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setPen(theme::colour(theme::Colour::Muted));
    paintLegend(painter);
    const std::vector<const UsageRow*> shown = shownRows();
    double highest = 0;
    for (const UsageRow* row : shown)
        highest = std::max(highest, as_cost_ ? row->totals.known_cost_usd
                                             : double(totalInput(row->totals) + row->totals.output_tokens));
    for (const double share : {0.0, 0.5, 1.0}) {
        const qreal y = plot().bottom() - share * plot().height();
        painter.fillRect(QRectF(plot().left(), y, plot().width(), 1), theme::colour(theme::Colour::Border));
        if (highest > 0)
            painter.drawText(QRectF(0, y - 10, chart_axis_width - theme::tight, 20), Qt::AlignRight | Qt::AlignVCenter,
                             as_cost_ ? costText(share * highest) : tokensText(qRound64(share * highest)));
    }
    for (std::size_t index = 0; index < shown.size(); ++index) {
        const QRectF area = slot(index, shown.size());
        const qreal inset = (area.width() - std::min(area.width() * 0.75, widest_bar)) / 2;
        paintBar(painter, shown[index]->totals, area.adjusted(inset, 0, -inset, 0), highest > 0 ? highest : 1);
        const QRectF below(area.left(), area.bottom(), area.width(), height() - area.bottom());
        if (!shown[index]->request)
            painter.drawText(
                below, Qt::AlignCenter,
                fontMetrics().elidedText(shown[index]->label, Qt::ElideMiddle, int(area.width()) - theme::gap));
        else if (shown[index]->request->cache_miss_reason)
            painter.drawText(below, Qt::AlignCenter | Qt::TextDontClip, "×");
    }
}

bool UsageChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::vector<const UsageRow*> shown = shownRows();
    QStringList lines;
    for (std::size_t index = 0; index < shown.size(); ++index) {
        if (!slot(index, shown.size()).contains(help->pos()))
            continue;
        const UsageRow& row = *shown[index];
        lines = {row.label, totalCostText(row.totals)};
        for (const TokenSeries& series : token_series)
            lines << tr(series.name) + ": " + tokensText(row.totals.*series.count);
        if (row.request && row.request->cache_miss_reason)
            lines << QString::fromStdString(*row.request->cache_miss_reason);
    }
    QToolTip::showText(help->globalPos(), plainToolTip(lines.join('\n')), this);
    return true;
}

} // namespace slop::ui
