#include "platform/lines.h"
#include "protocol/json.h"
#include "tracks/conductor/folder.h"

#include <QDateTime>
#include <algorithm>

namespace slop::tracks {
namespace {

constexpr const char* registry_path = "conductor/tracks.md";
constexpr const char* empty_registry = "# Project Tracks\n\nEach track has its plan in a folder of its own.\n";

constexpr std::pair<const char*, const char*> conductor_documents[] = {
    {"conductor/product.md", "# Product\n\n## What it is\n\n## Who it is for\n\n## What matters most\n"},
    {"conductor/tech-stack.md", "# Tech stack\n\n## Languages and libraries\n\n## How to build and test\n"},
    {"conductor/workflow.md", "# Workflow\n\n- Keep each task small enough to review in one sitting.\n"
                              "- Give each task a command that checks it.\n"
                              "- A task is done when its check passes and its change is approved.\n"},
    {registry_path, empty_registry},
};

std::string onOneLine(const std::string& text) {
    return QString::fromStdString(text).simplified().toStdString();
}

std::string taskLine(const Ticket& ticket) {
    return "- [ ] Task: " + onOneLine(ticket.title);
}

/// With the members in the order in which people read them.
template <class Record>
nlohmann::ordered_json readableJson(const Record& record) {
    nlohmann::ordered_json object;
    detail::forEachField(record, [&](std::string_view name, const auto& member) {
        if (const Json value = toJson(member); !value.empty() && value != false)
            object[std::string(name)] = value;
    });
    return object;
}

std::string indentedJson(const nlohmann::ordered_json& value) {
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// `tickets` are in the order of the plan's tasks.
std::string detailsFile(const std::string& plan, const std::vector<Ticket>& tickets) {
    const std::vector<PlanTask> tasks = parsePlan(plan).tasks;
    if (tasks.size() != tickets.size())
        throw Failure(ErrorCode::Conflict, "The tickets do not fit into plan.md as tasks. Edit the file itself.");
    nlohmann::ordered_json entries = nlohmann::ordered_json::array();
    for (std::size_t index = 0; index < tickets.size(); ++index) {
        const Ticket& ticket = tickets[index];
        const bool own_prompt = ticket.prompt != taskText(plan, tasks[index]);
        entries.push_back(readableJson(TicketDetails{ticket.id, tasks[index].title, ticket.depends_on,
                                                     own_prompt ? std::optional(ticket.prompt) : std::nullopt,
                                                     ticket.target_files, ticket.verify, ticket.manual}));
    }
    return indentedJson({{"tickets", entries}});
}

void addChange(std::vector<FileChange>& changes, const workspace::Workspace& project, const std::string& path,
               const std::optional<std::string>& before, std::string after) {
    if (before == after)
        return;
    if (*project.resolve(path, workspace::Access::Write) != path)
        throw Failure(ErrorCode::Forbidden, path + " leads through a link, so it is not written.");
    changes.push_back({path, before, std::move(after)});
}

/// Answers the tickets in the order of the edited plan's tasks.
std::vector<Ticket> editPlan(std::string& plan, const TrackFiles& files, TrackEdits edits) {
    std::map<std::string, std::string> ticks;
    for (const Ticket& ticket : edits.ticks)
        ticks[ticket.id] = taskKey(onOneLine(ticket.title));
    std::map<std::string, std::optional<Ticket>> added = edits.definitions;
    for (const Ticket& ticket : files.tickets)
        added.erase(ticket.id);
    std::erase_if(added, [](const auto& definition) { return !definition.second; });

    // From the end of the file backwards, so that the offsets hold.
    std::vector<Ticket> tickets;
    const std::size_t end = files.outline.tasks.empty() ? plan.size() : files.outline.tasks.back().end;
    for (const auto& [id, ticket] : added) {
        platform::insertLines(plan, end, {taskLine(*ticket)});
        tickets.push_back(*ticket);
    }
    for (std::size_t index = files.tickets.size(); index-- > 0;) {
        const PlanTask& task = files.outline.tasks[index];
        const std::optional<Ticket>& ticket =
            edits.definitions.try_emplace(files.tickets[index].id, files.tickets[index]).first->second;
        if (!ticket) {
            plan.erase(task.begin, task.end - task.begin);
            continue;
        }
        if (taskKey(ticket->title) != taskKey(task.title))
            plan.replace(task.title_at, task.title.size(), onOneLine(ticket->title));
        if (task.mark != 'x' && ticks.contains(ticket->id) && ticks[ticket->id] == taskKey(onOneLine(ticket->title)))
            plan[task.mark_at] = 'x';
        tickets.push_back(*ticket);
    }
    std::ranges::reverse(tickets);
    return tickets;
}

void tickRegistry(std::vector<FileChange>& changes, const workspace::Workspace& project, const std::string& id) {
    const std::optional<std::string> before = readIfPresent(project, registry_path);
    if (!before)
        return;
    std::string after = *before;
    for (const RegistryEntry& entry : parseRegistry(*before))
        if (entry.track == id && after[entry.mark_at] != 'X')
            after[entry.mark_at] = 'x';
    addChange(changes, project, registry_path, before, std::move(after));
}

} // namespace

std::vector<FileChange> editTrack(const workspace::Workspace& project, const std::string& id, const TrackEdits& edits) {
    std::vector<std::string> warnings;
    const TrackFiles files(project, id, warnings);
    if (files.problem)
        throw Failure(ErrorCode::Conflict, *files.problem);
    std::string plan = files.plan;
    const std::vector<Ticket> tickets = editPlan(plan, files, edits);
    std::vector<FileChange> changes;
    addChange(changes, project, folderOfTrack(id) + "/plan.md", files.plan, plan);
    if (!edits.definitions.empty())
        addChange(changes, project, folderOfTrack(id) + "/tickets.json", files.details, detailsFile(plan, tickets));
    if (!edits.ticks.empty() &&
        std::ranges::all_of(parsePlan(plan).tasks, [](const PlanTask& task) { return task.mark == 'x'; }))
        tickRegistry(changes, project, id);
    return changes;
}

std::vector<FileChange> writeNewTrack(const workspace::Workspace& project, const TrackPlan& plan) {
    const std::string folder = folderOfTrack(plan.id);
    if (fs::exists(project.root() / folder / "plan.md"))
        throw Failure(ErrorCode::Conflict, folder + " already has a plan.");
    const std::string title = onOneLine(plan.title);
    std::string tasks = "# Implementation Plan: " + title + "\n";
    std::optional<std::string> phase;
    int phases = 0;
    for (const Ticket& ticket : plan.tickets) {
        if (const std::string name = onOneLine(ticket.phase.value_or(phase.value_or("Implementation"))); name != phase)
            tasks += "\n## Phase " + std::to_string(++phases) + ": " + *(phase = name) + "\n\n";
        tasks += taskLine(ticket) + "\n";
    }
    const std::string now = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    const std::pair<const char*, std::string> files[] = {
        {"spec.md", plan.spec.ends_with('\n') ? plan.spec : plan.spec + "\n"},
        {"plan.md", tasks},
        {"tickets.json", detailsFile(tasks, plan.tickets)},
        {"metadata.json", indentedJson({{"track_id", plan.id},
                                        {"type", "feature"},
                                        {"status", "new"},
                                        {"created_at", now},
                                        {"updated_at", now},
                                        {"description", title}})},
        {"index.md", "# " + title +
                         "\n\n- [Specification](./spec.md)\n- [Implementation Plan](./plan.md)\n"
                         "- [Metadata](./metadata.json)\n"},
    };
    std::vector<FileChange> changes;
    for (const auto& [name, text] : files)
        addChange(changes, project, folder + "/" + name, std::nullopt, text);

    const std::optional<std::string> registry = readIfPresent(project, registry_path);
    std::string listed = registry.value_or(empty_registry);
    const std::string link = "./tracks/" + plan.id + "/";
    platform::insertLines(listed, listed.size(),
                          {"", "---", "", "- [ ] **Track: " + title + "**", "  *Link: [" + link + "](" + link + ")*"});
    addChange(changes, project, registry_path, registry, std::move(listed));
    return changes;
}

std::vector<FileChange> scaffoldConductor(const workspace::Workspace& project) {
    std::vector<FileChange> changes;
    for (const auto& [path, text] : conductor_documents)
        if (!readIfPresent(project, path))
            addChange(changes, project, path, std::nullopt, text);
    return changes;
}

} // namespace slop::tracks
