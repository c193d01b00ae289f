#pragma once

#include "widgets/common/notices.h"
#include "widgets/review/input_guard.h"
#include "widgets/review/request_body.h"

#include <QLineEdit>

namespace slop::ui {

/// One request: who asks and why, its text, its terms, and the two answers.
class RequestPage : public QWidget {
    Q_OBJECT
public:
    RequestPage(const Client& client, Approval request, const InputGuard& guard);

    /// The decision did not take effect, so another can be made.
    void showFailure(const Error& error);

signals:
    void decided(const slop::Decide& decision);

private:
    QLayout* makeHeader();
    QLayout* makeAnswers();
    void refresh();
    void decide(Decision decision);

    ReviewDraft draft_;
    const InputGuard& guard_;
    RequestBody* body_;
    PlainLabel* alerts_;
    Banner* banner_;
    QLineEdit* reason_;
    QPushButton* reject_;
    QPushButton* approve_;
    bool deciding_ = false;
};

} // namespace slop::ui
