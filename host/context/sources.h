#pragma once

#include "context/budget.h"
#include "context/pipeline.h"

#include <memory>

namespace slop::context {

/// One file of the context, before it is read.
struct Source {
    /// As the model is shown it: absolute for a file outside the project.
    std::string path;
    /// Set for a file outside the project: the whole disk, under the project's policy.
    std::shared_ptr<const workspace::Workspace> outside;
    workspace::FileStamp file;
    View view = View::Full;
    Priority priority = Priority::Matched;
    /// The request's item that chose it, if one did.
    const ContextItem* item = nullptr;
};

struct Sources {
    /// AGENTS.md first, and then by path.
    std::vector<Source> files;
    std::vector<Skipped> skipped;
    std::size_t unmatched = 0;
};

/// The item's own view, or else the one that its symbols or slices imply.
View viewOfItem(const ContextItem& item);

/// The disk that holds a path outside the project, if the user approved it; null for any other path.
std::shared_ptr<const workspace::Workspace> outsideWorkspace(const workspace::Workspace& project,
                                                             const std::string& path,
                                                             const std::vector<std::string>& approved);

/// The files that a request stands for. It must outlive them.
Sources findSources(const workspace::Workspace& workspace, const syntax::Index& index, const Request& request);

/// The project's own files among these.
std::vector<workspace::FileStamp> projectFiles(const std::vector<Source>& sources);

} // namespace slop::context
