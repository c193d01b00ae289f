#pragma once

#include "agent/models/traffic_log.h"
#include "protocol/bus.h"
#include "protocol/usage.h"
#include "store/store.h"

namespace slop::agent {

class Providers;

/// The record of requests: usage, costs and the traffic log. Handles their commands.
class Ledger : public QObject {
public:
    Ledger(Bus& bus, store::Store& store, const Providers& providers);

    std::int64_t newId() { return ++last_id_; }
    /// Every later query, and spent(), sees it.
    void record(std::optional<RequestUsage> usage, std::vector<traffic::Item> traffic, std::string key);
    /// In USD, of the requests whose price is known. `done` may run before this returns.
    void spent(const std::string& scope, QObject* receiver, Done<double> done);

private:
    template <class Query, class Read>
    void answerFromStore(Read read);

    Bus& bus_;
    store::Store& store_;
    std::int64_t last_id_ = 0;
    /// By scope. The requests up to `last_id_before_`, of earlier runs, are summed in the store on first need. Those of
    /// this run are summed here, so that the cap holds even if they could not be written.
    std::map<std::string, double> spent_before_;
    std::map<std::string, double> spent_since_;
    std::int64_t last_id_before_ = 0;
};

} // namespace slop::agent
