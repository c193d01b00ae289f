#include "store/blobs.h"

#include "platform/disk.h"
#include "platform/hash.h"

namespace slop::store {

Database& Blobs::database() {
    if (!database_)
        database_.emplace(file_).script("PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8000000;");
    if (!database_->integer("SELECT 1 FROM sqlite_schema WHERE name = 'blobs'"))
        database_->script("PRAGMA auto_vacuum = FULL; VACUUM;"
                          "CREATE TABLE blobs (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);");
    return *database_;
}

void Blobs::put(std::span<const Content> contents) {
    if (contents.empty())
        return;
    platform::beforeDiskWrite("pre-images");
    Database& blobs = database();
    blobs.transaction([&] {
        for (const Content& content : contents)
            blobs.run("INSERT OR IGNORE INTO blobs VALUES (?, ?)", {content.hash, Blob{content.bytes}});
    });
}

std::optional<std::string> Blobs::get(const std::string& hash) {
    std::optional<std::string> bytes = database().text("SELECT bytes FROM blobs WHERE hash = ?", {hash});
    return bytes && platform::sha256(*bytes) == hash ? bytes : std::nullopt;
}

std::set<std::string, std::less<>> Blobs::hashes() {
    std::set<std::string, std::less<>> all;
    database().query("SELECT hash FROM blobs", {}, [&](const Row& row) { all.emplace_hint(all.end(), row.view(0)); });
    return all;
}

void Blobs::keepOnly(const std::set<std::string, std::less<>>& kept) {
    const std::set<std::string, std::less<>> all = hashes();
    Database& blobs = database();
    blobs.transaction([&] {
        for (const std::string& hash : all)
            if (!kept.contains(hash))
                blobs.run("DELETE FROM blobs WHERE hash = ?", {hash});
    });
}

std::int64_t Blobs::bytesUsed() {
    return *database().integer("PRAGMA page_count") * *database().integer("PRAGMA page_size");
}

} // namespace slop::store
