#pragma once

#include "workspace/search.h"

#include <QObject>
#include <map>
#include <memory>
#include <span>

namespace slop::syntax {

class FactSource;
class Languages;

/// The reduced views of one file. The text lives as long as this value or a copy of it.
struct Views {
    /// Imports, types, fields, decorators, signatures and the first paragraph of each doc comment.
    std::string_view skeleton;
    /// One line a symbol.
    std::string_view outline;
    std::shared_ptr<const void> storage;
};

struct SymbolPlace {
    /// Qualified as the language writes it.
    std::string name;
    int line = 0;
};

struct CacheCounters {
    std::int64_t entries = 0;
    std::int64_t hits = 0;
    std::int64_t misses = 0;
};

/// For each file that imports any, the files that it imports, sorted.
using Dependencies = std::map<std::string, std::vector<std::string>>;

/// What the project's files define, use and import. Every function may run on any thread, and all but counters() belong
/// on the pool. Any Workspace may be given, a worker's private copy too. Results are cached by content, across
/// processes; a file whose stamp is known is not read again, and any other is read through the Workspace.
class Index : public QObject {
public:
    using Files = std::span<const workspace::FileStamp>;

    /// Touches nothing until first use. `project` names the cache.
    explicit Index(const fs::path& project);
    /// Saves what is new.
    ~Index() override;

    /// Whether the file's name is that of a known language.
    bool knows(std::string_view path) const;

    /// Fails with the Workspace's reason where it refuses the file, and with TooLarge for a huge or minified one.
    Result<Views> views(const workspace::Workspace& workspace, const workspace::FileStamp& file) const;
    /// The same for text that the caller has read, as from outside the project.
    Result<Views> views(std::string_view path, std::string_view text) const;
    /// Cached like the views. Empty where those fail.
    std::vector<SymbolPlace> symbolsOf(const workspace::Workspace& workspace, const workspace::FileStamp& file) const;
    /// The whole definitions of these qualified names, in the file's order. A name that matches nothing is an error.
    Result<std::string> symbols(std::string_view path, std::string_view text, std::span<const std::string> names) const;

    /// What `files` import among `all`, which is the listing of the whole workspace. Uses all cores.
    Dependencies dependencies(const workspace::Workspace& workspace, Files files, Files all) const;
    /// A score for each of `files`, higher for the more relevant: those that others lean on, those near the `seeds`,
    /// and those whose paths or symbols `focus` mentions. Uses all cores.
    std::vector<double> rank(const workspace::Workspace& workspace, Files files, std::span<const std::string> seeds,
                             std::string_view focus) const;

    /// The lines of code that name a symbol, whatever qualifies it; comments and strings do not count.
    Result<workspace::SearchResult> references(const workspace::Workspace& workspace, std::string_view name,
                                               std::size_t limit, const std::atomic<bool>& cancelled) const;

    /// Brings the whole project up to date on all cores, and forgets files that are gone. `progress(done, total)`
    /// is called from any of those threads.
    Result<> refresh(const workspace::Workspace& workspace, const std::atomic<bool>& cancelled,
                     const std::function<void(std::size_t, std::size_t)>& progress) const;

    const Languages& languages() const;
    CacheCounters counters() const;

    /// The line of the first syntax error that `after` has and `before` has not.
    std::optional<int> addedSyntaxError(std::string_view path, std::string_view before, std::string_view after) const;

private:
    std::unique_ptr<FactSource> facts_;
};

} // namespace slop::syntax
