#include "gate/change_log.h"

#include "protocol/json.h"

#include <algorithm>

namespace slop::gate::change_log {
namespace {

std::string column(store::Database& database, std::string_view sql, std::int64_t id) {
    if (std::optional<std::string> text = database.text(sql, {id}))
        return std::move(*text);
    throw Failure(ErrorCode::NotFound, "There is no change " + std::to_string(id) + ".");
}

} // namespace

void add(store::Database& database, Change& change, const Footprint& footprint) {
    for (const workspace::FileRecord& file : footprint.files)
        change.paths.push_back(file.path);
    change.id = database.run("INSERT INTO changes (record, footprint) VALUES ('', ?)", {dumpJson(toJson(footprint))});
    update(database, change);
}

void update(store::Database& database, const Change& change) {
    database.run("UPDATE changes SET record = ? WHERE id = ?", {dumpJson(toJson(change)), change.id});
}

std::vector<Change> list(store::Database& database, std::optional<int> newest) {
    if (newest && *newest < 0)
        throw Failure(ErrorCode::Invalid, "`limit` cannot be negative.");
    std::vector<Change> changes;
    database.query("SELECT record FROM changes ORDER BY id DESC LIMIT ?", {newest.value_or(-1)},
                   [&](const store::Row& row) { changes.push_back(*fromJsonText<Change>(row.view(0))); });
    std::ranges::reverse(changes);
    return changes;
}

Change find(store::Database& database, std::int64_t id) {
    return *fromJsonText<Change>(column(database, "SELECT record FROM changes WHERE id = ?", id));
}

Footprint footprint(store::Database& database, std::int64_t id) {
    return *fromJsonText<Footprint>(column(database, "SELECT footprint FROM changes WHERE id = ?", id));
}

} // namespace slop::gate::change_log
