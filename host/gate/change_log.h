#pragma once

#include "gate/applier.h"
#include "protocol/changes.h"

// The table of changes. Each function is part of the caller's transaction.
namespace slop::gate::change_log {

/// Gives the change its id and paths.
void add(store::Database& database, Change& change, const Footprint& footprint);
void update(store::Database& database, const Change& change);
/// Oldest first.
std::vector<Change> list(store::Database& database, std::optional<int> newest = std::nullopt);
/// These throw NotFound.
Change find(store::Database& database, std::int64_t id);
Footprint footprint(store::Database& database, std::int64_t id);

} // namespace slop::gate::change_log
