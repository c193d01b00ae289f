// The part of Timeline that finds what a command changed.

#include "gate/audit.h"
#include "gate/change_log.h"
#include "gate/flags.h"
#include "gate/timeline.h"
#include "gate/wording.h"
#include "protocol/json.h"

#include <QDateTime>
#include <QFileInfo>
#include <algorithm>

namespace slop::gate {
namespace {

/// File times come from a clock that may lag by a tick.
constexpr std::int64_t clock_tick_ms = 10;

std::vector<std::string> foldersMadeSince(const fs::path& root, const workspace::Drift& drift, std::int64_t time_ms) {
    std::set<std::string> candidates;
    for (const auto& [path, file] : drift.files)
        if (!file.before)
            for (const std::string& folder : foldersAbove(path))
                candidates.insert(folder);
    std::vector<std::string> made;
    for (const std::string& folder : candidates)
        if (const QDateTime birth = QFileInfo(root / folder).birthTime();
            !birth.isValid() || birth.toMSecsSinceEpoch() >= time_ms - clock_tick_ms)
            made.push_back(folder);
    return made;
}

bool hasRepository(const fs::path& root) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(root / ".git", ignored));
}

} // namespace

workspace::Drift Timeline::look(workspace::Listing* listing) {
    const workspace::Workspace& project = *surroundings_.workspace;
    workspace::Listing files = *project.list({}, &closing_);
    workspace::Drift drift = snapshot_.refresh(project, files, snapshotBudget(surroundings_.storage_limit), closing_);
    if (listing)
        *listing = std::move(files);
    return drift;
}

void Timeline::creditRunning(workspace::Drift drift) {
    if (!running_.empty())
        running_.front().drift.append(std::move(drift));
}

void Timeline::prepareSnapshot() {
    if (running_.empty())
        look();
}

workspace::Listing Timeline::beginCommand(const Warrant& warrant) {
    recoverFiles();
    workspace::Listing listing;
    creditRunning(look(&listing));
    Change change = changeFor(*warrant);
    change.script = warrant->script;
    platform::beforeDiskWrite("journal");
    store_.now(
        [&](store::Database& database) {
            database.run("UPDATE open_requests SET running = ? WHERE id = ?",
                         {dumpJson(toJson(change)), change.consent.request});
        },
        store::Durability::Power);
    running_.push_back({std::move(change), QDateTime::currentMSecsSinceEpoch(), hasRepository(applier_.disk().root())});
    return listing;
}

std::optional<Change> Timeline::endCommand(const std::string& request, std::optional<int> exit_code) {
    const auto found = std::ranges::find(running_, request, [](const Running& one) { return one.change.consent.request; });
    Running running = std::move(*found);
    running_.erase(found);
    running.change.exit_code = exit_code;
    running.drift.append(look());
    return recordCommand(std::move(running));
}

std::optional<Change> Timeline::recordCommand(Running running) {
    const fs::path& root = applier_.disk().root();
    Change& change = running.change;
    Footprint footprint{.folders = foldersMadeSince(root, running.drift, running.started_ms)};
    std::vector<std::string> settings;
    if (!running.had_repository && hasRepository(root))
        settings.push_back(*running.drift.not_covered.insert(".git").first);
    for (auto& [path, file] : running.drift.files) {
        if (isSettingsPath(path))
            settings.push_back(path);
        footprint.files.push_back(std::move(file));
    }
    change.not_covered.assign(running.drift.not_covered.begin(), running.drift.not_covered.end());
    const bool worth_listing = !footprint.files.empty() || !change.not_covered.empty() || change.outcome_unknown;
    platform::beforeDiskWrite("commit");
    store_.now([&](store::Database& database) {
        database.run("UPDATE open_requests SET running = NULL WHERE id = ?", {change.consent.request});
        if (worth_listing)
            change_log::add(database, change, footprint);
        if (change.outcome_unknown)
            audit::closed(database, "outcome unknown", change.consent.request, {{"change", change.id}});
    });
    if (!worth_listing)
        return std::nullopt;
    if (!settings.empty())
        news_.notices.push_back("A command changed " + listed(settings) + ", which can make tools run code.");
    news_.updated.changes.push_back(change.id);
    std::ranges::copy(change.paths, std::back_inserter(news_.updated.paths));
    std::ignore = attempt([&] { enforceLimit(); });
    return change;
}

void Timeline::recoverCommands() {
    std::vector<Change> changes;
    store_.now([&](store::Database& database) {
        database.query("SELECT running FROM open_requests WHERE running IS NOT NULL", {},
                       [&](const store::Row& row) { changes.push_back(*fromJsonText<Change>(row.view(0))); });
    });
    for (Change& change : changes) {
        change.outcome_unknown = true;
        const std::int64_t started_ms = change.consent.time_ms;
        recordCommand({std::move(change), started_ms, true, look()});
        news_.notices.emplace_back("Manual Slop ended while a command ran, so its outcome is unknown. It was not run "
                                   "again. The timeline shows the files that differ from before it.");
    }
}

} // namespace slop::gate
