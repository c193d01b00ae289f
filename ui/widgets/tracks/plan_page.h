#pragma once

#include "protocol/plans.h"
#include "widgets/common/notices.h"
#include "widgets/panel.h"

class QStackedWidget;

namespace slop::ui {

/// A plan's fields while the user corrects them.
class PlanEditor : public QWidget {
public:
    virtual AcceptPlan edited() const = 0;
};

PlanEditor* makeEpicEditor(const TrackPlan& plan);
PlanEditor* makeTicketsEditor(const TrackPlan& plan);

/// One plan: its planner at work, and then the plan to correct and accept.
class PlanPage : public QWidget {
    Q_OBJECT
public:
    PlanPage(Shell& shell, const TrackPlan& plan);

    void showPlan(const TrackPlan& plan);

signals:
    /// What the plan became: another plan or a track.
    void led(const std::string& id, bool to_track);

private:
    void accept();
    void planAgain();

    Client client_;
    TrackPlan plan_;
    ElidedLabel* status_ = new ElidedLabel({}, theme::Colour::Muted);
    Banner* banner_ = new Banner;
    QPushButton* accept_;
    QPushButton* again_;
    QStackedWidget* body_;
    PlanEditor* editor_ = nullptr;
};

} // namespace slop::ui
