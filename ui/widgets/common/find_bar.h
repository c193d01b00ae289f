#pragma once

#include "widgets/common/controls.h"

class QLineEdit;

namespace slop::ui {

/// Hidden until it is opened. Enter finds the next match, Shift+Enter the previous, and Escape closes it.
class FindBar : public QWidget {
    Q_OBJECT
public:
    /// Selects a match and answers whether there is one. `again` passes over the one that is selected.
    using Finder = std::function<bool(const QString& needle, bool backward, bool again)>;

    /// `searched` gets the focus back.
    FindBar(QWidget* searched, Finder finder);
    void open();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void find(bool backward, bool again);
    void dismiss();

    QWidget* searched_;
    Finder finder_;
    QLineEdit* field_;
    PlainLabel* verdict_;
};

} // namespace slop::ui
