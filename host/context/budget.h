#pragma once

#include "protocol/context_item.h"

namespace slop::context {

/// Why a file is in the context, least pressing first.
enum class Priority { Map, Import, Matched, Named, Instructions };

/// The steps down from a file's fullest view. The first stands for symbols and slices too.
constexpr std::array budget_steps{View::Full, View::Skeleton, View::Outline, View::Listed, View::Off};
constexpr std::size_t outline_step = 2;
constexpr std::size_t listed_step = 3;
constexpr std::size_t dropped_step = 4;

struct Claim {
    Priority priority = Priority::Matched;
    double relevance = 0;
    /// The tokens at each step that the file can take.
    std::array<std::optional<std::int64_t>, budget_steps.size()> costs{{{}, {}, {}, {}, 0}};
    std::size_t step = dropped_step;

    std::int64_t cost() const { return costs[step].value_or(0); }
    /// The first step from this one down that the file can take.
    std::size_t stepFrom(std::size_t from) const { return costs[from] ? from : stepFrom(from + 1); }
};

/// Sets each claim's step so that together they cost at most `budget`. Answers the claims, most relevant first.
std::vector<Claim*> fitBudget(std::vector<Claim>& claims, std::int64_t budget);

} // namespace slop::context
