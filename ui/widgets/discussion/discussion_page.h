#pragma once

#include "widgets/discussion/composer.h"
#include "widgets/discussion/discussion_actions.h"
#include "widgets/start/model_setup.h"
#include "widgets/transcript/transcript_view.h"

class QStackedLayout;

namespace slop::ui {

/// The active discussion: its title, the transcript, what went wrong, and the composer.
class DiscussionPage : public QWidget {
    Q_OBJECT
public:
    DiscussionPage(Shell& shell, const DiscussionModel& model);

    Composer& composer() const { return *composer_; }

private:
    QLayout* makeHeader();
    QWidget* makeFooter();
    void addCommands();
    void showState();
    void showSetup();
    void showRecordingLabel();
    void showEntryMenu(int row, QPoint global);
    void follow(const QString& link);

    Shell& shell_;
    const DiscussionModel& model_;
    Banner* banner_;
    DiscussionActions* actions_;
    TranscriptView* transcript_;
    Composer* composer_;
    QStackedLayout* body_;
    QWidget* empty_;
    QPointer<ModelSetup> setup_;
    PlainLabel* title_;
    PlainLabel* recording_;
    PlainLabel* caveat_;
    QToolButton* branch_;
    std::string labelled_model_;
};

} // namespace slop::ui
