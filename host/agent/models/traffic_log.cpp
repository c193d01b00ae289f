#include "agent/models/traffic_log.h"

#include <QByteArray>
#include <algorithm>
#include <cstring>

namespace slop::agent::traffic {
namespace {

/// Below this, compressing saves less than it costs.
constexpr std::size_t least_compressed_bytes = 8 << 10;

std::size_t sharedLength(std::string_view one, std::string_view other) {
    constexpr std::size_t stride = 512;
    const std::size_t most = std::min(one.size(), other.size());
    std::size_t length = 0;
    while (length + stride <= most && std::memcmp(one.data() + length, other.data() + length, stride) == 0)
        length += stride;
    while (length < most && one[length] == other[length])
        ++length;
    return length;
}

std::string packed(std::string bytes, bool compressed) {
    return compressed ? qCompress(QByteArray::fromStdString(bytes), 1).toStdString() : std::move(bytes);
}

std::string unpacked(std::string_view bytes, bool compressed) {
    return compressed ? qUncompress(QByteArray(bytes.data(), std::ssize(bytes))).toStdString() : std::string(bytes);
}

} // namespace

std::int64_t lastId(store::Database& database) {
    return database.integer("SELECT seq FROM sqlite_sequence WHERE name = 'traffic'").value_or(0);
}

void add(store::Database& database, Item item, const std::string& key) {
    const std::string& body = *item.transaction.body;
    // The base is gone if the log was cleared since.
    const bool has_base = item.base.body && database.integer("SELECT id FROM traffic WHERE id = ?", {item.base.id});
    std::size_t shared = has_base ? sharedLength(*item.base.body, body) : 0;
    // A key that straddled the cut would escape redaction.
    if (!key.empty())
        shared = std::min(shared, body.find(key, shared - std::min(shared, key.size())));

    std::string added = body.substr(shared);
    std::string& response = item.transaction.response.body;
    redact(added, key);
    redact(response, key);
    const bool compressed = added.size() + response.size() >= least_compressed_bytes;
    database.run("INSERT INTO traffic VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 {item.listing.id, item.listing.discussion, dumpJson(toJson(item.listing)),
                  dumpJson(toJson(item.transaction.headers)), shared > 0 ? std::optional(item.base.id) : std::nullopt,
                  shared, compressed, store::Blob{packed(std::move(added), compressed)},
                  store::Blob{packed(std::move(response), compressed)}});
}

ListTraffic::Reply list(store::Database& database, const ListTraffic& query) {
    ListTraffic::Reply reply;
    database.query(
        "SELECT listing FROM traffic WHERE (?1 IS NULL OR discussion = ?1) AND id < ?2 ORDER BY id DESC LIMIT ?3",
        {query.discussion, query.before.value_or(std::numeric_limits<std::int64_t>::max()),
         std::max(query.limit.value_or(200), 0)},
        [&](const store::Row& row) { reply.requests.push_back(*fromJsonText<TrafficListing>(row.view(0))); });
    return reply;
}

GetTraffic::Reply read(store::Database& database, std::int64_t id) {
    GetTraffic::Reply reply;
    database.query("SELECT listing, headers, response, compressed FROM traffic WHERE id = ?", {id},
                   [&](const store::Row& row) {
                       reply.request = *fromJsonText<TrafficListing>(row.view(0));
                       reply.headers = *fromJsonText<platform::HttpHeaders>(row.view(1));
                       reply.response = unpacked(row.view(2), row.integer(3) != 0);
                   });
    if (reply.request.id == 0)
        throw Failure(ErrorCode::NotFound, "The traffic log has no request " + std::to_string(id) + ".");
    database.query("WITH RECURSIVE chain (id) AS (VALUES (?) UNION SELECT base FROM traffic JOIN chain USING (id)) "
                   "SELECT shared_bytes, added, compressed FROM traffic JOIN chain USING (id) ORDER BY id",
                   {id}, [&](const store::Row& row) {
                       reply.body.resize(static_cast<std::size_t>(row.integer(0)));
                       reply.body += unpacked(row.view(1), row.integer(2) != 0);
                   });
    return reply;
}

void clear(store::Database& database) {
    database.run("DELETE FROM traffic");
}

} // namespace slop::agent::traffic
