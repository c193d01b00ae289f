#pragma once

#include "widgets/common/controls.h"
#include "widgets/review/diff_view.h"

#include <QTreeWidget>

namespace slop::ui {

/// A DiffView with its list of files and its tool bar.
class DiffPane : public QWidget {
    Q_OBJECT
public:
    explicit DiffPane(const Client& client, QWidget* parent = nullptr);

    DiffView& view() const { return *view_; }
    void setSections(std::vector<DiffSection> sections);
    void addTool(QWidget* tool);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void listSections();
    void showPicks();
    void showPlace();

    DiffView* view_;
    QTreeWidget* list_;
    QHBoxLayout* tools_;
    QToolButton* toggle_;
    QToolButton* side_by_side_;
    QWidget* stepper_;
    ElidedLabel* below_;
    bool has_files_to_list_ = false;
};

/// Lets a button be pressed only by the mouse or by the Alt key of its caption's mnemonic, on every system. It never
/// has the focus, so Space, Enter and Tab cannot reach it.
template <class Button>
Button* deliberate(Button* button, const QString& name) {
    button->setObjectName(name);
    button->setFocusPolicy(Qt::NoFocus);
    return button;
}

/// Sets a caption with a mnemonic, which also works where the system has none, and names the key in the tool tip.
void setCaption(QAbstractButton* button, const QString& caption, const QString& explanation = {});

/// A flat button with an icon and a caption.
QToolButton* makeTool(const QString& name, const QString& icon, const QString& caption, const QString& explanation,
                      std::function<void()> clicked);

} // namespace slop::ui
