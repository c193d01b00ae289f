#include "widgets/review/panel_parts.h"

#include <QHeaderView>
#include <QHelpEvent>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace slop::ui {
namespace {

class RoomyCell : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(theme::margin, 0);
    }
};

class TipTable : public QTreeView {
protected:
    bool viewportEvent(QEvent* event) override {
        if (event->type() != QEvent::ToolTip)
            return QTreeView::viewportEvent(event);
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainToolTip(indexAt(help->pos()).data().toString().left(2000)), this);
        return true;
    }
};

} // namespace

PlainLabel* makeParagraph(const QString& name, const QString& text, theme::Colour ink) {
    auto* label = new PlainLabel(text, ink);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setMinimumWidth(80);
    return label;
}

QTreeView* makeTable(const QString& name, const QString& description, QAbstractItemModel* model, int wide) {
    auto* table = new TipTable;
    table->setObjectName(name);
    table->setAccessibleName(description);
    table->setModel(model);
    table->setItemDelegate(new RoomyCell(table));
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setAllColumnsShowFocus(true);
    QHeaderView* header = table->header();
    header->setStretchLastSection(false);
    header->setSectionsMovable(false);
    header->setResizeContentsPrecision(50);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    header->setSectionResizeMode(wide, QHeaderView::Stretch);
    return table;
}

Reloader::Reloader(QWidget* widget, std::function<void()> reload)
    : QObject(widget), widget_(widget), reload_(std::move(reload)) {
    soon_.setSingleShot(true);
    soon_.setInterval(30);
    connect(&soon_, &QTimer::timeout, this, reload_);
    widget->installEventFilter(this);
}

void Reloader::request() {
    if (widget_->isVisible() && !soon_.isActive())
        soon_.start();
}

bool Reloader::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Show)
        reload_();
    return false;
}

Figure::Figure(const QString& name, const QString& caption) : value_(new PlainLabel("–")) {
    value_->setObjectName(name);
    value_->setFont(theme::headingFont());
    auto* label = new PlainLabel(caption, theme::Colour::Muted);
    label->setFont(theme::smallFont());
    label->setBuddy(value_);
    setLayout(makeColumn({value_, label}, 0, 0));
}

void Figure::display(const QString& value, const QString& explanation) {
    value_->setText(value);
    setToolTip(plainToolTip(explanation));
}

QString bytesText(std::int64_t bytes) {
    return QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeTraditionalFormat);
}

} // namespace slop::ui
