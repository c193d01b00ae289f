#include "widgets/start/start_page.h"

#include "widgets/common/commands.h"
#include "widgets/common/controls.h"

#include <QCoreApplication>
#include <ranges>

namespace slop::ui {
namespace {

constexpr std::size_t start_page_projects = 6;

struct StartWords {
    Q_DECLARE_TR_FUNCTIONS(StartPage)
};

QWidget* makeRecentRow(const Choice& project) {
    QToolButton* button = makeIconButton("folder", project.detail, project.choose);
    button->setText(plainCaption(project.text));
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* row = new QWidget;
    row->setLayout(makeRow({button, new ElidedLabel(project.detail, theme::Colour::Muted), nullptr}));
    return row;
}

} // namespace

QWidget* makeStartPage(Shell& shell, const Choices& recent_projects) {
    auto* name = new PlainLabel("Manual Slop");
    QFont large = theme::headingFont();
    large.setPointSizeF(large.pointSizeF() * 1.6);
    name->setFont(large);
    auto* promise = new PlainLabel(StartWords::tr("You see exactly what the model is sent, nothing changes without "
                                                  "your approval, and what you approved can be undone."),
                                   theme::Colour::Muted);
    promise->setWordWrap(true);
    QPushButton* open =
        makePrimaryButton(StartWords::tr("Open a folder…"), [&shell] { triggerCommand(shell, "openFolder"); });
    open->setObjectName("start_open");
    open->setAutoDefault(true);
    QPushButton* demo = makeButton(StartWords::tr("Try the demo"), [&shell] { triggerCommand(shell, "openDemo"); });
    demo->setObjectName("start_demo");
    demo->setAutoDefault(true);

    QVBoxLayout* column = makeColumn({nullptr, name, promise});
    column->addSpacing(theme::margin);
    column->addLayout(
        makeRow({open, demo, new PlainLabel(StartWords::tr("Two minutes, no key"), theme::Colour::Muted), nullptr}));
    if (!recent_projects.empty()) {
        column->addSpacing(theme::wide);
        column->addWidget(new PlainLabel(StartWords::tr("Recent projects"), theme::Colour::Muted));
    }
    for (const Choice& project : recent_projects | std::views::take(start_page_projects))
        column->addWidget(makeRecentRow(project));
    column->addStretch(2);
    auto* content = new QWidget;
    content->setLayout(column);
    content->setFixedWidth(480);

    auto* page = new QWidget;
    page->setObjectName("start_page");
    page->setBackgroundRole(QPalette::Base);
    page->setAutoFillBackground(true);
    page->setLayout(makeRow({nullptr, content, nullptr}));
    page->setFocusProxy(open);
    return page;
}

} // namespace slop::ui
