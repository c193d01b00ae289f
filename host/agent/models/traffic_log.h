#pragma once

#include "agent/models/provider_run.h"
#include "store/database.h"

// The traffic log in the store. Each function runs inside a transaction, and throws a Failure.
namespace slop::agent::traffic {

/// A logged body, with which a later one can share its beginning.
struct Base {
    std::int64_t id = 0;
    std::shared_ptr<const std::string> body;
};

struct Item {
    TrafficListing listing;
    Transaction transaction;
    Base base;
};

std::int64_t lastId(store::Database& database);
/// Every copy of `key` is overwritten first.
void add(store::Database& database, Item item, const std::string& key);
ListTraffic::Reply list(store::Database& database, const ListTraffic& query);
GetTraffic::Reply read(store::Database& database, std::int64_t id);
void clear(store::Database& database);

} // namespace slop::agent::traffic
