#pragma once

#include "context/presenter.h"

namespace slop::context {

struct PlannedFile {
    const Source* source = nullptr;
    View view = View::Full;
    /// When set, only as much of the view's start as costs this.
    std::optional<std::int64_t> start_tokens;
};

struct Plan {
    /// In the order in which they are shown.
    std::vector<PlannedFile> files;
    std::vector<Skipped> skipped;
};

/// The view of each source that the request's budget allows. Keeps no file's text.
Plan planViews(const workspace::Workspace& workspace, const syntax::Index& index, const Request& request,
               const std::vector<Source>& sources);

/// A source that could not be presented.
Skipped skippedFor(const Source& source, const Error& error);

} // namespace slop::context
