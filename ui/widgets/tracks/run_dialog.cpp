#include "widgets/tracks/run_dialog.h"

#include "widgets/common/notices.h"
#include "widgets/tracks/looks.h"

#include <QCheckBox>
#include <QCoreApplication>
#include <QDialog>
#include <QRadioButton>

namespace slop::ui {
namespace {

class RunTrackDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(RunTrackDialog)
public:
    RunTrackDialog(const Client& client, QWidget* parent, const TrackSummary& track) : QDialog(parent) {
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(tr("Run the track"));
        setFixedWidth(480);
        auto* title = new ElidedLabel(QString::fromStdString(track.title));
        title->setFont(theme::strongFont());
        column_->addWidget(title);
        auto* by_step = new QRadioButton(tr("Review every step"));
        auto* by_ticket = new QRadioButton(tr("Review by ticket"));
        auto* step_mode = new QCheckBox(tr("Step mode"));
        addChoice("review_by_step", by_step,
                  tr("Workers use the project itself. Each edit and each command waits for your approval."));
        PlainLabel* about_tickets =
            addChoice("review_by_ticket", by_ticket,
                      tr("Each worker edits and runs commands unasked in a confined copy, with no network, secrets or "
                         "other documents of yours. You approve each ticket's whole diff once."));
        addChoice("step_mode", step_mode, tr("See and edit each worker's prompt and context before it starts."));
        by_step->setChecked(true);
        by_ticket->setEnabled(false);

        auto* banner = new Banner;
        QPushButton* start = named("run_start", makePrimaryButton(tr("Run"), [=, this] {
                                       const ReviewMode review =
                                           by_ticket->isChecked() ? ReviewMode::Ticket : ReviewMode::Step;
                                       client.call(RunTrack{track.id, review, step_mode->isChecked()}, this,
                                                   [=, this](const Result<>& started) {
                                                       if (banner->check(started))
                                                           accept();
                                                   });
                                   }));
        column_->addStretch(1);
        column_->addWidget(banner);
        column_->addSpacing(theme::margin);
        column_->addLayout(makeRow({nullptr, makeButton(tr("Cancel"), [this] { reject(); }), start}));
        setLayout(column_);
        start->setDefault(true);
        client.call(GetReviewModes{}, this, [=](const Result<GetReviewModes::Reply>& modes) {
            by_ticket->setEnabled(modes && modes->by_ticket);
            if (modes && modes->why_not)
                about_tickets->setText(QString::fromStdString(*modes->why_not));
        });
    }

private:
    PlainLabel* addChoice(const char* name, QAbstractButton* button, const QString& explanation) {
        auto* label = new PlainLabel(explanation, theme::Colour::Muted);
        label->setWordWrap(true);
        label->setIndent(theme::wide);
        button->setObjectName(name);
        button->setAccessibleDescription(explanation);
        column_->addSpacing(theme::gap);
        column_->addWidget(button, 0, Qt::AlignLeft);
        column_->addWidget(label);
        return label;
    }

    QVBoxLayout* column_ = makeColumn({}, theme::wide, 2);
};

} // namespace

void askToRunTrack(const Client& client, QWidget* parent, const TrackSummary& track) {
    (new RunTrackDialog(client, parent, track))->open();
}

} // namespace slop::ui
