#pragma once

#include "protocol/plans.h"
#include "tracks/tracks.h"

namespace slop::tracks {

/// Tiers 1 and 2, and their plans until a person accepts or discards them. Handles the plan commands.
class Planner : public QObject {
public:
    Planner(Crew& crew, Tracks& tracks);

private:
    /// Runs `action` once the stored plans and the tracks are known. What it throws goes to `done`.
    template <class Reply>
    void whenLoaded(Done<Reply> done, std::function<void()> action);

    std::string planEpic(const std::string& epic);
    std::string planTrack(const TrackIdea& idea);
    void begin(TrackPlan plan, const Origin& origin, const std::string& prompt);
    void accept(const AcceptPlan& command, Principal by, const Done<AcceptPlan::Reply>& done);
    TrackPlan& find(const std::string& id);
    void keep(const TrackPlan& plan);
    void drop(const std::string& id);

    Crew& crew_;
    Tracks& tracks_;
    std::map<std::string, TrackPlan> plans_;
    bool loaded_ = false;
};

} // namespace slop::tracks
