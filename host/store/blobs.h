#pragma once

#include "store/database.h"

#include <set>
#include <span>

namespace slop::store {

/// File contents by their SHA-256, in a database of their own, so that a large snapshot holds up no discussion.
/// It is opened on first use. One thread at a time. Every error is thrown as a Failure.
class Blobs {
public:
    struct Content {
        std::string_view hash;
        std::string_view bytes;
    };

    explicit Blobs(const fs::path& folder) : file_(folder / "blobs.sqlite") {}

    /// They survive a power cut once it returns.
    void put(std::span<const Content> contents);
    /// Nothing if it is missing or damaged.
    std::optional<std::string> get(const std::string& hash);
    std::set<std::string, std::less<>> hashes();
    void keepOnly(const std::set<std::string, std::less<>>& kept);
    std::int64_t bytesUsed();

private:
    Database& database();

    fs::path file_;
    std::optional<Database> database_;
};

} // namespace slop::store
