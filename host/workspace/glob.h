#pragma once

#include "workspace/workspace.h"

namespace slop::workspace {

struct GlobOptions {
    /// A glob with no slash, such as *.py, matches names in every folder.
    bool any_depth = false;
    platform::Stamps stamps = platform::Stamps::Yes;
    const std::atomic<bool>* cancelled = nullptr;
};

struct GlobMatches {
    std::vector<FileStamp> files;
    std::vector<Skipped> skipped;
    /// The pattern is the path of one file, which counts even if git ignores it.
    bool named = false;
};

/// The files that a file's path, a folder's or a glob stands for. A glob has git's wildcards and {a,b}. Brackets and
/// braces that real paths have, as in app/[id]/page.tsx, stand for themselves.
Result<GlobMatches> expandGlob(const Workspace& workspace, std::string_view pattern, const GlobOptions& options = {});

/// Whether a path, folder or glob could stand for this file. Touches no disk.
bool globCovers(std::string_view pattern, std::string_view path);

} // namespace slop::workspace
