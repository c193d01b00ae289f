#include "protocol/tracks.h"
#include "protocol/workers.h"
#include "widgets/common/commands.h"
#include "widgets/common/controls.h"

#include <QCoreApplication>
#include <set>

namespace slop::ui {
namespace {

/// Says in the status bar that workers are running or paused, wherever the user is, and has the pause's commands.
class PipelineStatus : public QToolButton {
    Q_DECLARE_TR_FUNCTIONS(PipelineStatus)
public:
    explicit PipelineStatus(Shell& shell)
        : pause_(addCommand(shell, this, {"Tracks", "pausePipeline", tr("Pause all workers")},
                            [this, &shell] { shell.client().call(PausePipeline{}, this); })),
          resume_(addCommand(shell, this, {"Tracks", "resumePipeline", tr("Resume all workers")},
                             [this, &shell] { shell.client().call(ResumePipeline{}, this); })) {
        setObjectName("pipeline_status");
        setAutoRaise(true);
        setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        connect(this, &QToolButton::clicked, this, [&shell] { shell.showPanel("tracks"); });
        shell.client().subscribe<PipelineChanged>(this, [this](const PipelineChanged& event) {
            paused_ = event.paused;
            refresh();
        });
        shell.client().subscribe<WorkerUpdated>(this, [this](const WorkerUpdated& event) {
            const bool runs = event.worker.state == WorkerState::Running;
            if (runs ? running_.insert(event.worker.uid).second : running_.erase(event.worker.uid) > 0)
                refresh();
        });
        shell.addStatusWidget(this);
        refresh();
    }

private:
    void refresh() {
        pause_->setEnabled(!paused_);
        resume_->setEnabled(paused_);
        setIcon(paused_ ? theme::icon("pause-circle-fill", theme::Colour::Warning)
                        : theme::icon("people", theme::Colour::Accent));
        setText(paused_ ? tr("Workers are paused") : tr("Workers: %1").arg(running_.size()));
        setVisible(paused_ || !running_.empty());
    }

    QAction* pause_;
    QAction* resume_;
    std::set<std::string> running_;
    bool paused_ = false;
};

const Contribution pipeline_status([](Shell& shell) { new PipelineStatus(shell); });

} // namespace
} // namespace slop::ui
