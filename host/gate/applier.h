#pragma once

#include "platform/disk.h"
#include "protocol/effects.h"
#include "workspace/snapshot.h"

// For the pool. Errors are thrown as a Failure, with the code Conflict where a file is no longer what it was.
namespace slop::gate {

struct FileStep {
    std::string path;
    std::optional<platform::FileImage> before;
    std::optional<platform::FileImage> after;
    std::optional<std::string> moved_from;
};

/// What a change set did, in terms of blobs.
struct Footprint {
    std::vector<workspace::FileRecord> files;
    /// Those that it created, each after its parent.
    std::vector<std::string> folders;
    std::vector<std::string> removed_folders;
    SLOP_FIELDS(files, folders, removed_folders)
};

/// Checks each change against the path policy and the bytes on disk, and adds the modes.
std::vector<FileStep> stepsFor(const workspace::Workspace& workspace, const std::vector<FileChange>& changes);

/// The folders above a path, the outermost first.
std::vector<std::string> foldersAbove(const std::string& path);

/// Writes a project all or nothing, across a crash too. One thread at a time.
class Applier {
public:
    Applier(fs::path root, store::Store& store, store::Blobs& blobs)
        : disk_(std::move(root)), store_(store), blobs_(blobs) {}

    /// Rolls back whatever was cut off. Answers the files that it left alone because they have been edited since.
    std::vector<std::string> recover();
    /// Throws if a blob is missing.
    FileStep load(const workspace::FileRecord& record);
    const platform::Disk& disk() const { return disk_; }

private:
    friend class Timeline;
    using Commit = std::function<void(store::Database&, const Footprint&)>;

    /// `commit` runs in the transaction that makes the steps final. Of `spent_folders`, those left empty go.
    void land(const std::vector<FileStep>& steps, const std::vector<std::string>& spent_folders, const Commit& commit);
    /// For a private copy, which has no journal.
    static void landUnrecorded(const fs::path& root, const std::vector<FileStep>& steps);
    Footprint keep(const std::vector<FileStep>& steps);
    std::vector<std::string> rollBack(std::int64_t entry, const Footprint& footprint);

    platform::Disk disk_;
    store::Store& store_;
    store::Blobs& blobs_;
};

} // namespace slop::gate
