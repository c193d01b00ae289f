#include "context/budget.h"

#include <algorithm>

namespace slop::context {
namespace {

class Fitting {
public:
    Fitting(std::vector<Claim>& claims, std::int64_t budget) : left_(budget) {
        for (Claim& claim : claims) {
            claim.step = dropped_step;
            move(claim, claim.priority == Priority::Map ? dropped_step : claim.stepFrom(0));
            ranked_.push_back(&claim);
        }
        std::ranges::sort(ranked_, [](const Claim* a, const Claim* b) {
            return std::tie(b->priority, b->relevance, a) < std::tie(a->priority, a->relevance, b);
        });
    }

    std::int64_t left() const { return left_; }
    const std::vector<Claim*>& ranked() const { return ranked_; }

    /// While over the budget, moves the claims up to this priority down to a step, least relevant first.
    void lower(Priority highest, std::size_t step) {
        for (auto claim = ranked_.rbegin(); claim != ranked_.rend() && left_ < 0; ++claim)
            if ((*claim)->priority <= highest && (*claim)->step < step &&
                ((*claim)->stepFrom(step) < dropped_step || step == dropped_step))
                move(**claim, (*claim)->stepFrom(step));
    }

    /// Moves the map's claims, or the others, up as far as a step, most relevant first, and keeps `reserve` unspent.
    void raise(bool map, std::size_t highest_step, std::int64_t reserve = 0) {
        for (Claim* claim : ranked_)
            for (std::size_t step = highest_step; (claim->priority == Priority::Map) == map && step < claim->step;
                 ++step)
                if (claim->costs[step] && *claim->costs[step] - claim->cost() <= left_ - reserve)
                    move(*claim, step);
    }

private:
    void move(Claim& claim, std::size_t step) {
        left_ += claim.cost();
        claim.step = step;
        left_ -= claim.cost();
    }

    std::vector<Claim*> ranked_;
    std::int64_t left_;
};

} // namespace

std::vector<Claim*> fitBudget(std::vector<Claim>& claims, std::int64_t budget) {
    Fitting fitting(claims, budget);
    for (const Priority priority : {Priority::Import, Priority::Matched, Priority::Named, Priority::Instructions}) {
        // No file that the user chose is dropped while another could still step down.
        const std::size_t lowest = priority == Priority::Matched ? listed_step : dropped_step;
        for (std::size_t step = 1; step <= lowest; ++step)
            fitting.lower(priority, step);
    }
    fitting.raise(false, listed_step);
    fitting.raise(false, 0);
    // A map is most use with the outlines of its main files and the names of many more.
    fitting.raise(true, outline_step, fitting.left() / 3);
    fitting.raise(true, listed_step);
    fitting.raise(true, outline_step);
    fitting.raise(true, 0);
    return fitting.ranked();
}

} // namespace slop::context
