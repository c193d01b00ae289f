#include "widgets/common/find_bar.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace slop::ui {

FindBar::FindBar(QWidget* searched, Finder finder)
    : searched_(searched),
      finder_(std::move(finder)),
      field_(new QLineEdit),
      verdict_(new PlainLabel({}, theme::Colour::Danger)) {
    setObjectName("find_bar");
    field_->setObjectName("find_field");
    field_->setPlaceholderText(tr("Find"));
    field_->setAccessibleName(tr("Find"));
    field_->setFixedWidth(260);
    connect(field_, &QLineEdit::textChanged, this, [this] { find(false, false); });
    setLayout(makeRow({nullptr, verdict_, field_,
                       makeIconButton("chevron-up", tr("Previous match"), [this] { find(true, true); }),
                       makeIconButton("chevron-down", tr("Next match"), [this] { find(false, true); }),
                       makeIconButton("x", tr("Close"), [this] { dismiss(); })},
                      theme::tight, theme::tight));
    hide();
}

void FindBar::open() {
    show();
    field_->setFocus();
    field_->selectAll();
}

void FindBar::find(bool backward, bool again) {
    const bool found = finder_(field_->text(), backward, again);
    verdict_->setText(found || field_->text().isEmpty() ? QString() : tr("No match"));
}

void FindBar::dismiss() {
    searched_->setFocus();
    hide();
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        find(event->modifiers().testFlag(Qt::ShiftModifier), true);
    else
        QWidget::keyPressEvent(event);
}

} // namespace slop::ui
