#pragma once

#include "models/entry_list.h"
#include "protocol/workers.h"
#include "widgets/common/notices.h"
#include "widgets/panel.h"

class QPlainTextEdit;

namespace slop::ui {

class TranscriptView;

/// One worker's live trace or, while it waits in step mode, its prompt and context for editing.
class WorkerPane : public QWidget {
    Q_OBJECT
public:
    explicit WorkerPane(Shell& shell);

    void showWorker(const std::string& uid);

private:
    QWidget* makeStepEditor();
    void showInfo(const WorkerInfo& worker);
    void start();

    Client client_;
    std::string uid_;
    /// The worker whose prompt the editors hold.
    std::string edited_uid_;
    EntryList* entries_ = new EntryList(this);
    TranscriptView* transcript_;
    EmptyState* empty_;
    QWidget* body_ = new QWidget;
    ElidedLabel* heading_ = new ElidedLabel;
    ElidedLabel* details_ = new ElidedLabel({}, theme::Colour::Muted);
    Banner* banner_ = new Banner;
    QPushButton* kill_;
    QPlainTextEdit* prompt_ = nullptr;
    QPlainTextEdit* context_ = nullptr;
    QWidget* step_editor_;
};

} // namespace slop::ui
