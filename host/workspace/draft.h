#pragma once

#include "protocol/effects.h"
#include "workspace/workspace.h"

#include <map>
#include <memory>
#include <span>

namespace slop::workspace {

/// A workspace as it would be after some planned effects, which touch nothing on disk. The edits of one reply are
/// planned on one draft, so each sees those before it. One thread at a time.
class Draft {
public:
    explicit Draft(std::shared_ptr<const Workspace> workspace) : workspace_(std::move(workspace)) {}

    const Workspace& workspace() const { return *workspace_; }

    /// The bytes that a later splice applies to, whatever happens on disk meanwhile. Refuses a file that holds a
    /// secret.
    Result<std::string> read(std::string_view path);
    /// Takes all of one call's file effects, or none. Splices that follow each other count the same bytes.
    Result<> apply(std::span<const Effect> effects);
    /// The files that differ from what was read.
    std::vector<FileChange> changes() const;

private:
    /// The draft's entry for a path, read from disk on first use.
    FileChange& load(std::string_view path, Access access);
    /// The same for a file that has to exist and is about to lose its name.
    FileChange& loadToRemove(const std::string& path);
    void write(const Effect& effect);
    void splice(std::span<const Effect> effects);
    void move(const Effect& effect);

    std::shared_ptr<const Workspace> workspace_;
    std::map<std::string, FileChange> files_;
};

} // namespace slop::workspace
