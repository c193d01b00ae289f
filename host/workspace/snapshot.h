#pragma once

#include "store/blobs.h"
#include "store/store.h"
#include "workspace/workspace.h"

#include <map>

namespace slop::workspace {

/// A file whose bytes are in the blobs.
struct StoredFile {
    std::string blob;
    unsigned mode = 0;
    std::int64_t size = 0;
    SLOP_FIELDS(blob, mode, size)

    bool operator==(const StoredFile&) const = default;
};

struct FileRecord {
    std::string path;
    std::optional<StoredFile> before;
    std::optional<StoredFile> after;
    std::optional<std::string> moved_from;
    SLOP_FIELDS(path, before, after, moved_from)
};

/// How the project came to differ from a snapshot.
struct Drift {
    std::map<std::string, FileRecord> files;
    /// Changed, with no pre-image or post-image.
    std::set<std::string> not_covered;
    /// One of those is gone, so a new file may be all that is left of it.
    bool lost_some = false;

    void append(Drift later);
};

/// The size up to which files are kept, the smallest first, for all of them to fit the budget.
std::uint64_t largestCovered(const Listing& listing, std::uint64_t budget);

/// The files and links that git does not ignore, as last seen. It outlives the process. Only a file whose stamp has
/// changed is read again. One thread at a time, and not the event loop's. Errors are thrown as a Failure.
class Snapshot {
public:
    Snapshot(store::Store& store, store::Blobs& blobs) : store_(store), blobs_(blobs) {}

    /// Moves on to the project as listed. After an error or a cancel it is as it was.
    Drift refresh(const Workspace& workspace, const Listing& listing, std::uint64_t budget,
                  const std::atomic<bool>& cancelled);
    std::vector<StoredFile> files();

private:
    struct Seen {
        std::uint64_t stamp = 0;
        /// With no blob where it is not covered.
        StoredFile file;
    };
    /// Absent for a file that is gone.
    using Updates = std::map<std::string, std::optional<Seen>>;

    void load();
    std::vector<FileStamp> suspects(const Listing& listing, Updates& gone) const;
    void capture(const fs::path& root, std::span<const FileStamp> files, std::uint64_t largest, Updates& updates);
    Drift driftOf(const fs::path& root, const Updates& updates) const;
    void save(const Updates& updates, std::set<std::string, std::less<>> unseen);

    store::Store& store_;
    store::Blobs& blobs_;
    bool loaded_ = false;
    std::map<std::string, Seen> seen_;
    /// What was ignored or skipped. A file that comes into view there is not new, so undo must not delete it.
    std::set<std::string, std::less<>> unseen_;
};

} // namespace slop::workspace
