#include "agent/models/ledger.h"

#include "agent/discussions/archive.h"
#include "agent/models/providers.h"

#include <algorithm>

namespace slop::agent {
namespace {

/// The row has the columns of readFinancials().
void addTo(UsageTotals& totals, const store::Row& row) {
    totals.input_tokens += row.integer(4);
    totals.cache_read_tokens += row.integer(5);
    totals.cache_write_tokens += row.integer(6);
    totals.output_tokens += row.integer(7);
    totals.known_cost_usd += row.real(8);
    totals.requests += row.integer(9);
    totals.unpriced_requests += row.integer(10);
    totals.cost_usd = totals.unpriced_requests == 0 ? std::optional(totals.known_cost_usd) : std::nullopt;
}

Financials readFinancials(store::Database& database, const GetFinancials& query) {
    const std::string chosen = " FROM usage WHERE (?1 IS NULL OR discussion = ?1) AND (?2 IS NULL OR track = ?2) ";
    Financials all;
    database.query("SELECT model, discussion, track, tier, sum(input_tokens), sum(cache_read_tokens), "
                   "sum(cache_write_tokens), sum(output_tokens), total(cost_usd), count(*), sum(cost_usd IS NULL)" +
                       chosen + "GROUP BY model, discussion, track, tier",
                   {query.discussion, query.track}, [&](const store::Row& row) {
                       addTo(all.total, row);
                       int column = 0;
                       for (auto* by : {&all.by_model, &all.by_discussion, &all.by_track, &all.by_tier}) {
                           if (!row.isNull(column))
                               addTo((*by)[row.text(column)], row);
                           ++column;
                       }
                   });
    database.query("SELECT record" + chosen + "ORDER BY id DESC LIMIT ?3",
                   {query.discussion, query.track, std::max(query.limit.value_or(1000), 0)},
                   [&](const store::Row& row) { all.history.push_back(*fromJsonText<RequestUsage>(row.view(0))); });
    std::ranges::reverse(all.history);
    return all;
}

/// The discussion's present branch, as the replay provider reads it.
std::string recordingOf(const History& history) {
    Json replies = Json::array();
    for (const RecordPtr& record : history) {
        Json reply = Json::object();
        if (record->entry.role != EntryRole::Ai || record->entry.excluded)
            continue;
        if (!record->entry.text.empty())
            reply["text"] = record->entry.text;
        for (const Part& part : record->parts)
            if (part.type == PartType::ToolCall) {
                const Result<Json> arguments = parseJson(part.text);
                reply["calls"].push_back(
                    {{"name", part.name.value_or("")},
                     {"arguments", arguments && arguments->is_object() ? *arguments : Json(part.text)}});
            }
        if (reply.empty())
            continue;
        if (record->entry.reasoning)
            reply["reasoning"] = *record->entry.reasoning;
        replies.push_back(std::move(reply));
    }
    Json recording;
    recording["conversations"][0]["replies"] = std::move(replies);
    return recording.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace

template <class Query, class Read>
void Ledger::answerFromStore(Read read) {
    bus_.handle<Query>(this, [this, read](const Query& query, Principal, Done<typename Query::Reply> done) {
        store_.run(this, [read, query](store::Database& database) { return read(database, query); }, std::move(done));
    });
}

Ledger::Ledger(Bus& bus, store::Store& store, const Providers& providers) : bus_(bus), store_(store) {
    last_id_ = last_id_before_ = store.now([](store::Database& database) {
        return std::max(traffic::lastId(database), database.integer("SELECT max(id) FROM usage").value_or(0));
    });
    answerFromStore<ListTraffic>(traffic::list);
    answerFromStore<GetTraffic>(
        [](store::Database& database, const GetTraffic& query) { return traffic::read(database, query.id); });
    answerFromStore<ClearTraffic>([](store::Database& database, const ClearTraffic&) { traffic::clear(database); });
    answerFromStore<ExportRecording>([](store::Database& database, const ExportRecording& query) {
        return ExportRecording::Reply{recordingOf(archive::read(database, query.id).history)};
    });
    bus.handle<GetFinancials>(this, [this, &providers](const GetFinancials& query, Principal, Done<Financials> done) {
        const auto read = [query, cap = providers.settings().user.limits.max_cost_usd](store::Database& database) {
            Financials financials = readFinancials(database, query);
            financials.max_cost_usd = cap;
            financials.price_source = shippedPrices().source + ", " + shippedPrices().date;
            return financials;
        };
        store_.run(this, read, std::move(done));
    });
}

void Ledger::record(std::optional<RequestUsage> usage, std::vector<traffic::Item> traffic, std::string key) {
    if (!usage && traffic.empty())
        return;
    auto write = [usage, traffic = std::move(traffic), key = std::move(key)](store::Database& database) mutable {
        if (usage)
            database.run("INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                         {usage->id, usage->scope, usage->model, usage->discussion, usage->track, usage->tier,
                          usage->input_tokens, usage->cache_read_tokens, usage->cache_write_tokens,
                          usage->output_tokens, usage->cost_usd, dumpJson(toJson(*usage))});
        for (traffic::Item& item : traffic)
            traffic::add(database, std::move(item), key);
    };
    store_.run(this, std::move(write), [](const Result<>& written) {
        if (!written)
            qWarning("A request could not be added to the usage record: %s", written.error().message.c_str());
    });
    if (!usage)
        return;
    spent_since_[usage->scope] += usage->cost_usd.value_or(0);
    // Later, because a cancelled call is recorded from its destructor, where no listener may run.
    platform::post(this, [this, counted = UsageCounted{std::move(*usage)}] { bus_.publish(counted); });
}

void Ledger::spent(const std::string& scope, QObject* receiver, Done<double> done) {
    if (spent_before_.contains(scope))
        return done(spent_before_[scope] + spent_since_[scope]);
    const auto sum = [scope, last = last_id_before_](store::Database& database) {
        double total = 0;
        database.query("SELECT total(cost_usd) FROM usage WHERE scope = ? AND id <= ?", {scope, last},
                       [&](const store::Row& row) { total = row.real(0); });
        return total;
    };
    store_.run(receiver, sum, [this, scope, done = std::move(done)](const Result<double>& before) {
        done(before ? (spent_before_[scope] = *before) + spent_since_[scope] : before);
    });
}

} // namespace slop::agent
