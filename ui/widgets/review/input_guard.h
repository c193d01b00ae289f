#pragma once

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace slop::ui {

/// Keeps input that was meant for something else from deciding in a dialog: the rest of a typed word, the second half
/// of a double click, the click that raises the window, a key that is held down.
class InputGuard : public QObject {
    Q_OBJECT
public:
    explicit InputGuard(QWidget* dialog);

    /// Call it whenever what a decision would apply to changes. Until the user pauses, decisions are off and typing
    /// goes on to `typing_target`.
    void hold(QWidget* typing_target = nullptr);
    bool holds() const { return pause_.isActive(); }

signals:
    void changed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// Answers whether the key is kept from the dialog.
    bool filterKey(const QKeyEvent& key);

    QWidget* dialog_;
    QPointer<QWidget> typing_target_;
    QTimer pause_;
    int key_in_dialog_ = 0;
};

} // namespace slop::ui
