#include "widgets/tracks/worker_pane.h"

#include "widgets/common/links.h"
#include "widgets/tracks/looks.h"
#include "widgets/transcript/transcript_view.h"

#include <QPlainTextEdit>

namespace slop::ui {

WorkerPane::WorkerPane(Shell& shell)
    : client_(shell.client()),
      transcript_(new TranscriptView(client_, *entries_)),
      empty_(new EmptyState("person-gear", tr("No worker is chosen"),
                            tr("A worker's prompt, reasoning and tool calls show here as they happen."))),
      kill_(named("worker_kill", makeButton(tr("Kill"), [this] { client_.call(KillWorker{uid_}, this); }))),
      step_editor_(makeStepEditor()) {
    transcript_->setObjectName("worker_trace");
    heading_->setFont(theme::strongFont());
    details_->setFont(theme::smallFont());
    QHBoxLayout* header = makeRow({kill_}, theme::gap);
    header->insertLayout(0, makeColumn({heading_, details_}, 0, 0), 1);
    QVBoxLayout* column = makeColumn({banner_}, 0, 0);
    column->insertLayout(0, header);
    column->addWidget(transcript_, 1);
    column->addWidget(step_editor_, 1);
    body_->setLayout(column);
    body_->hide();
    setLayout(makeColumn({empty_, body_}));

    connect(transcript_, &TranscriptView::linkClicked, this,
            [this, &shell](const QString& target) { banner_->check(openLink(shell, target)); });
    client_.subscribe<WorkerUpdated>(this, [this](const WorkerUpdated& event) {
        if (event.worker.uid == uid_)
            showInfo(event.worker);
    });
    client_.subscribe<WorkerEntry>(this, [this](const WorkerEntry& event) {
        if (event.uid == uid_)
            entries_->put(event.entry);
    });
    client_.subscribe<WorkerDelta>(this, [this](const WorkerDelta& event) {
        if (event.uid == uid_)
            entries_->grow(event.entry, event.text, event.reasoning);
    });
}

QWidget* WorkerPane::makeStepEditor() {
    const auto make = [](const char* name, const QString& label) {
        auto* editor = new QPlainTextEdit;
        editor->setObjectName(name);
        editor->setAccessibleName(label);
        editor->setTabChangesFocus(true);
        return editor;
    };
    prompt_ = make("worker_prompt", tr("Prompt"));
    context_ = make("worker_context", tr("Context"));
    context_->setFont(theme::monoFont());
    context_->setLineWrapMode(QPlainTextEdit::NoWrap);
    QVBoxLayout* column = makeColumn({new PlainLabel(tr("Prompt")), prompt_, new PlainLabel(tr("Context")), context_},
                                     theme::gap, theme::tight);
    column->addLayout(makeRow({nullptr, named("worker_start", makePrimaryButton(tr("Start"), [this] { start(); }))}));
    auto* editor = new QWidget;
    editor->setLayout(column);
    return editor;
}

void WorkerPane::showWorker(const std::string& uid) {
    if (std::exchange(uid_, uid) == uid)
        return;
    empty_->setVisible(uid.empty());
    body_->setVisible(!uid.empty());
    entries_->reset({});
    if (uid.empty())
        return;
    client_.call(GetWorker{uid}, this, [this, uid](Result<WorkerInfo> worker) {
        if (uid != uid_ || !banner_->check(worker))
            return;
        entries_->reset(std::move(worker->trace));
        transcript_->scrollToEnd();
        showInfo(*worker);
    });
}

void WorkerPane::showInfo(const WorkerInfo& worker) {
    heading_->setText(QString::fromStdString(worker.label));
    const Usage& usage = worker.usage;
    details_->setText(tr("%1 · %2 · %3 in, %4 out")
                          .arg(lookOf(worker).word, QString::fromStdString(worker.model),
                               tokensText(usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens),
                               tokensText(usage.output_tokens)));
    kill_->setVisible(worker.state == WorkerState::Running);
    if (worker.error)
        banner_->showMessage(Banner::Kind::Error, QString::fromStdString(*worker.error).section('\n', 0, 0));
    else
        banner_->hide();
    const bool waits = worker.activity == WorkerActivity::AwaitingStart && entries_->rowCount() > 0;
    if (waits && std::exchange(edited_uid_, uid_) != uid_) {
        prompt_->setPlainText(QString::fromStdString(entries_->entry(0).text));
        context_->setPlainText(QString::fromStdString(entries_->entry(0).context.value_or("")));
    }
    step_editor_->setVisible(waits);
    transcript_->setVisible(!waits);
}

void WorkerPane::start() {
    // What was not touched keeps its bytes, which an editor would not.
    const auto edited = [](const QPlainTextEdit* editor) {
        return editor->document()->isModified() ? std::optional(editor->toPlainText().toStdString()) : std::nullopt;
    };
    client_.call(StartWorker{uid_, edited(prompt_), edited(context_)}, this,
                 [this](const Result<>& started) { banner_->check(started); });
}

} // namespace slop::ui
