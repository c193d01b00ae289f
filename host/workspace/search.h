#pragma once

#include "workspace/workspace.h"

namespace slop::workspace {

struct SearchHit {
    std::string path;
    int line = 0;
    /// The line, or the part around the match if it is long.
    std::string text;
    SLOP_FIELDS(path, line, text)
};

struct SearchResult {
    /// By path, then by line.
    std::vector<SearchHit> hits;
    bool more = false;
    /// Files that hold a secret are left out unlisted, or a pattern could probe them for it.
    std::vector<Skipped> skipped;
    SLOP_FIELDS(hits, more, skipped)
};

struct SearchQuery {
    /// An RE2 expression that matches within one line.
    std::string pattern;
    /// A file, folder or glob; empty for the whole project.
    std::string glob;
    std::size_t limit = 200;
};

Result<SearchResult> search(const Workspace& workspace, const SearchQuery& query,
                            const std::atomic<bool>* cancelled = nullptr);

} // namespace slop::workspace
