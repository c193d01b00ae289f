#pragma once

#include "protocol/tracks.h"

// What tiers 1 and 2 propose. Nothing of a plan is written or run until a person accepts it.
namespace slop {

struct TrackIdea {
    std::string title;
    std::string description;
    SLOP_FIELDS(title, description)
};

enum class PlanState { Planning, Ready, Failed };
SLOP_ENUM(PlanState, "planning", "ready", "failed")

struct TrackPlan {
    /// At tier 2, the id that the track will have.
    std::string id;
    /// 1 turns an epic into `tracks`; 2 turns a track into `spec` and `tickets`.
    int tier = 1;
    PlanState state = PlanState::Planning;
    std::optional<std::string> error;
    std::string worker;
    std::string title;
    /// The epic, or the track's description.
    std::string description;
    std::vector<TrackIdea> tracks;
    std::string spec;
    std::vector<Ticket> tickets;
    SLOP_FIELDS(id, tier, state, error, worker, title, description, tracks, spec, tickets)
};

struct PlanEpic {
    static constexpr CommandInfo info{"POST", "/api/mma/plans/epic", "Have tier 1 split an epic into tracks"};
    using Reply = CreatedId;
    std::string epic;
    SLOP_FIELDS(epic)
};

struct PlanTrack {
    static constexpr CommandInfo info{"POST", "/api/mma/plans/track", "Have tier 2 write a track's spec and tickets"};
    using Reply = CreatedId;
    std::string title;
    std::string description;
    SLOP_FIELDS(title, description)
};

struct ListPlans {
    static constexpr CommandInfo info{"GET", "/api/mma/plans", "The plans that are neither accepted nor discarded"};
    struct Reply {
        std::vector<TrackPlan> plans;
        SLOP_FIELDS(plans)
    };
};

/// What is left out stays as proposed. Tier 1's plan becomes a tier 2 plan for each track; tier 2's is written to
/// conductor/.
struct AcceptPlan {
    static constexpr CommandInfo info{"POST", "/api/mma/plans/{id}/accept", "Accept a plan, as edited",
                                      Authority::Approver};
    struct Reply {
        std::vector<std::string> plans;
        std::optional<std::string> track;
        SLOP_FIELDS(plans, track)
    };
    std::string id;
    std::optional<std::vector<TrackIdea>> tracks;
    std::optional<std::string> title;
    std::optional<std::string> spec;
    std::optional<std::vector<Ticket>> tickets;
    SLOP_FIELDS(id, tracks, title, spec, tickets)
};

struct DiscardPlan {
    static constexpr CommandInfo info{"POST", "/api/mma/plans/{id}/discard", "Drop a plan, ending its worker"};
    using Reply = Nothing;
    std::string id;
    SLOP_FIELDS(id)
};

struct PlanUpdated {
    static constexpr EventInfo info{Category::Mma, "plan.updated"};
    TrackPlan plan;
    SLOP_FIELDS(plan)
};

struct PlanRemoved {
    static constexpr EventInfo info{Category::Mma, "plan.removed"};
    std::string id;
    SLOP_FIELDS(id)
};

} // namespace slop
