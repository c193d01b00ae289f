#pragma once

#include "syntax/cache.h"
#include "syntax/graph.h"

namespace slop::syntax {

/// The facts about files: from the cache where a stamp or a content is known, and from a parse otherwise. Any thread.
/// Throws what the Workspace refuses and what cannot be parsed.
class FactSource {
public:
    explicit FactSource(const fs::path& project);

    const Languages& languages() const { return languages_; }
    CacheCounters counters() const { return {cache_.entries(), hits_, misses_}; }

    Views views(const workspace::Workspace& workspace, const workspace::FileStamp& file);
    Views views(const Language& language, std::string_view text);

    using SharedUses = std::shared_ptr<const Uses>;
    /// Null where the stamp is not known.
    SharedUses knownUses(const workspace::Workspace& workspace, const workspace::FileStamp& file);
    /// For text that was just read from this file.
    SharedUses uses(const workspace::Workspace& workspace, const workspace::FileStamp& file, std::string_view text);
    /// Has no `uses` for a file that is not code or cannot be read.
    IndexedFile indexed(const workspace::Workspace& workspace, const workspace::FileStamp& file);

    void keepOnly(const workspace::Workspace& workspace, Index::Files files);

private:
    struct Loaded {
        Cache::Key content = 0;
        SharedUses uses;
    };

    Cache::Sighting sightingOf(const workspace::Workspace& workspace, const workspace::FileStamp& file) const;
    Views views(const Language& language, std::string_view text, Cache::Key content);
    SharedUses cachedUses(Cache::Key place, Cache::Key content);
    SharedUses hold(Cache::Key place, Cache::Key content, Uses uses);

    fs::path project_;
    Languages languages_;
    Cache cache_;
    std::atomic<std::int64_t> hits_ = 0;
    std::atomic<std::int64_t> misses_ = 0;
    /// Every search looks at every file's uses, so they stay in memory, by path: a private copy shares the project's.
    std::mutex loaded_mutex_;
    std::unordered_map<Cache::Key, Loaded> loaded_;
};

} // namespace slop::syntax
