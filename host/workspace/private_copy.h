#pragma once

#include "protocol/effects.h"
#include "protocol/workers.h"
#include "workspace/workspace.h"

#include <QLockFile>
#include <memory>
#include <set>

// For the pool. Errors are thrown as a Failure.
namespace slop::workspace {

/// A copy's work as changes to the project as it is now.
struct CopyMerge {
    std::vector<FileChange> changes;
    /// Files that both sides changed. Their changes hold conflict markers or, where there can be none, the copy's side.
    std::vector<std::string> conflicts;
};

/// A project's files, uncommitted ones too, in a folder of ours. It has no .git, no secrets and nothing that git
/// ignores, but for links to dependency folders such as node_modules. It stays on disk until discard(), and is listed
/// as kept work once no object holds it.
class PrivateCopy {
public:
    /// `label` says whose work it is. The files in `targets` are copied and merged even if git ignores them.
    static std::shared_ptr<const PrivateCopy> create(const Workspace& project, const std::string& label,
                                                     const std::atomic<bool>* cancelled = nullptr,
                                                     const std::vector<std::string>& targets = {});
    /// Conflict while the copy is in use.
    static std::shared_ptr<const PrivateCopy> open(const Workspace& project, const std::string& id);
    /// The copies that are not in use. Those without changes are deleted.
    static std::vector<KeptWork> kept(const Workspace& project);
    /// The project's folders that the copy at this root links to: a confined process has to be able to read them.
    static std::vector<fs::path> borrowedFolders(const fs::path& root);

    const std::shared_ptr<const Workspace>& workspace() const { return workspace_; }
    const std::string& label() const { return manifest_.label; }
    /// What create() left out, besides what git ignores.
    const std::vector<Skipped>& skipped() const { return skipped_; }

    /// Against the files as they were copied.
    std::vector<FileChange> changes() const;
    /// Fails for a file that the project holds as a link, or with a secret, which a merge would reveal.
    CopyMerge mergeInto(const Workspace& project) const;
    /// A new copy of the project with the merge, conflict markers included, written into it. This one is discarded.
    std::shared_ptr<const PrivateCopy> rebase(const Workspace& project, const CopyMerge& merge) const;
    void discard() const;

private:
    /// Where a file's first bytes are in the copy's one file of them.
    struct Original {
        std::int64_t offset = 0;
        std::int64_t size = 0;
        unsigned mode = 0;
        SLOP_FIELDS(offset, size, mode)
    };
    struct Manifest {
        std::string label;
        std::map<std::string, Original> files;
        std::vector<std::string> targets;
        SLOP_FIELDS(label, files, targets)
    };

    /// Takes the lock.
    explicit PrivateCopy(const fs::path& folder);
    void fill(const Workspace& project, const std::atomic<bool>* cancelled);
    void link(const Workspace& project, const Listing& listing) const;
    std::set<std::string> pathsOf(const Listing& listing) const;

    fs::path folder_;
    QLockFile lock_;
    std::shared_ptr<const Workspace> workspace_;
    Manifest manifest_;
    std::vector<Skipped> skipped_;
};

} // namespace slop::workspace
