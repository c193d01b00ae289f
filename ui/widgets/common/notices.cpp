#include "widgets/common/notices.h"

#include "widgets/look/flat_style.h"

#include <QAccessible>
#include <QCoreApplication>
#include <QPainter>

namespace slop::ui {
namespace {

struct BannerLook {
    const char* icon;
    theme::Colour ink;
    theme::Colour fill;
};

// In the order of Banner::Kind.
constexpr auto banner_looks = std::to_array<BannerLook>({
    {"info-circle", theme::Colour::Accent, theme::Colour::AccentTint},
    {"check-circle", theme::Colour::Success, theme::Colour::SuccessTint},
    {"exclamation-triangle", theme::Colour::Warning, theme::Colour::WarningTint},
    {"exclamation-octagon", theme::Colour::Danger, theme::Colour::DangerTint},
});

constexpr int max_banner_characters = 1200;
constexpr int max_explanation_width = 440;

class Emblem : public QWidget {
public:
    explicit Emblem(const QString& name) : icon_(theme::icon(name)) { setFixedHeight(28); }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        icon_.paint(&painter, rect());
    }

private:
    QIcon icon_;
};

} // namespace

EmptyState::EmptyState(const QString& icon, const QString& title, const QString& explanation, QWidget* parent)
    : QWidget(parent), buttons_(makeRow({nullptr, nullptr})) {
    auto* heading = new PlainLabel(title);
    heading->setFont(theme::strongFont());
    auto* body = new PlainLabel(explanation, theme::Colour::Muted);
    for (QLabel* label : {heading, body}) {
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
    }
    body->setMaximumWidth(max_explanation_width);
    QVBoxLayout* column = makeColumn({nullptr, new Emblem(icon), heading}, theme::wide);
    column->addLayout(makeRow({body}));
    column->addLayout(buttons_);
    column->addStretch(1);
    setLayout(column);
}

QPushButton* EmptyState::addButton(const QString& text, std::function<void()> clicked) {
    QPushButton* button = makeButton(text, std::move(clicked));
    buttons_->insertWidget(buttons_->count() - 1, button);
    return button;
}

Banner::Banner(QWidget* parent) : QWidget(parent), label_(new PlainLabel), buttons_(makeRow({}, 0, theme::tight)) {
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long path or address must not widen the window.
    label_->setMinimumWidth(80);
    QHBoxLayout* row = makeRow({});
    row->setContentsMargins(theme::gap * 2 + theme::icon_size + 2, 6, theme::tight, 6);
    row->addWidget(label_, 1);
    row->addLayout(buttons_);
    row->addWidget(makeIconButton("x", QCoreApplication::translate("Banner", "Dismiss"), [this] { hide(); }));
    setLayout(row);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
}

void Banner::showMessage(Kind kind, const QString& text) {
    kind_ = kind;
    while (const std::unique_ptr<QLayoutItem> item{buttons_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    setText(text);
    show();
    update();
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void Banner::showError(const Error& error) {
    showMessage(Kind::Error, QString::fromStdString(error.message));
}

void Banner::setText(const QString& text) {
    label_->setText(text.size() > max_banner_characters ? text.left(max_banner_characters) + u'…' : text);
    setAccessibleName(label_->text());
}

QPushButton* Banner::addButton(const QString& text, std::function<void()> clicked) {
    QPushButton* button = makeButton(text, std::move(clicked));
    buttons_->addWidget(button);
    return button;
}

void Banner::paintEvent(QPaintEvent*) {
    const BannerLook& look = banner_looks.at(static_cast<std::size_t>(kind_));
    QPainter painter(this);
    theme::paintCard(painter, rect(), theme::colour(look.fill), Qt::transparent);
    theme::icon(look.icon, look.ink).paint(&painter, QRect(theme::gap + 2, 0, theme::icon_size, height()));
}

} // namespace slop::ui
