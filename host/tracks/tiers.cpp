#include "tracks/tiers.h"

#include "agent/models/models.h"

namespace slop::tracks {
namespace {

constexpr std::int64_t default_planning_tokens = 24'000;

constexpr const char* tier_prompts[] = {
    "You plan work on a software project. Split the user's epic into tracks: pieces of work that can each be built, "
    "checked and reviewed on their own, in the order in which to do them. Use as few as the epic allows; a small epic "
    "is one track. A track's description is all that its planner will see, so make it complete. Read what you need, "
    "then call submit_tracks. You cannot change anything.",

    "You are the technical lead of one track of work on a software project. Write a short spec in Markdown, with "
    "acceptance criteria, and split the work into tickets. Each ticket goes to a worker that sees only that ticket's "
    "prompt, its target files and skeletons of their imports, so give exact names, signatures and behaviour in the "
    "prompt. Tickets run in parallel unless depends_on orders them: order those that change the same file or use "
    "each other's work, and no others. Give a ticket a `verify` shell command, run from the project's root without a "
    "network, that exits with 0 only once its work is right. Read what you need, then call submit_plan. You cannot "
    "change anything.",

    "You are a programmer with one ticket in a software project. Do all of it and nothing else, in the style of the "
    "code around it. Other workers change other parts meanwhile. Paths are relative to the project. Read a file that "
    "you have only as a skeleton before you change it. Leave conductor/ alone, and do not commit. If the user rejects "
    "a change, follow their reason. End with two or three sentences on what you did.",

    "You diagnose a failed check for the programmer who will try again and will not see the log. In at most five "
    "sentences, give the first real error, its file and line, its likely cause and the fix. You cannot change "
    "anything.",
};

} // namespace

Assignment assignmentFor(const Parts& parts, const Origin& origin, bool is_retry,
                         const std::string& last_resort_model) {
    parts.configuration.reload();
    const std::shared_ptr<const Settings> settings = parts.configuration.current();
    const int tier = origin.tier.value_or(3);
    const auto found = settings->user.tiers.find(std::to_string(tier));
    const TierSettings own = found == settings->user.tiers.end() ? TierSettings{} : found->second;
    std::string model = own.model ? *own.model : parts.engine.models().defaultModel();
    if (model.empty())
        model = last_resort_model;

    Assignment assignment{.spec = {.scope = {.origin = origin,
                                             .workspace = parts.project.workspace(),
                                             .access = tier == 3 ? agent::ToolAccess::All : agent::ToolAccess::ReadOnly,
                                             .only = own.tools},
                                   .model = is_retry ? own.retry_model.value_or(model) : model,
                                   .effort = own.effort ? own.effort : settings->user.effort,
                                   .system = own.prompt.value_or(tier_prompts[tier - 1])},
                          .context = {.items = own.files, .budget = own.context_budget}};
    context::Request& context = assignment.context;
    context.import_skeletons = tier == 3;
    if (tier <= 2) {
        const std::optional<std::int64_t> window = parts.engine.models().contextWindow(assignment.spec.model);
        context.budget = context.budget.value_or(std::min(default_planning_tokens, window.value_or(INT32_MAX) / 3));
        context.items.push_back({.path = "conductor/*.md"});
        context.agents_md = context.ranked_map = true;
    }
    return assignment;
}

} // namespace slop::tracks
