#pragma once

#include "models/review/review_draft.h"
#include "widgets/common/controls.h"

#include <QCheckBox>

namespace slop::ui {

/// Says what approving a command, a fetch or a call lets it do and what undo will not cover, and offers a command's
/// choices, which it writes to the draft.
class TermsView : public QWidget {
    Q_OBJECT
public:
    explicit TermsView(ReviewDraft& draft);

signals:
    void changed();

private:
    void addChoices();
    QCheckBox* addChoice(const QString& name, const QString& caption, const QString& explanation, bool& value);
    void describe();
    void describeCommand(const CommandTerms& terms);

    ReviewDraft& draft_;
    PlainLabel* reach_;
    PlainLabel* details_;
    QHBoxLayout* choices_;
    QCheckBox* network_ = nullptr;
};

} // namespace slop::ui
