#pragma once

#include "platform/paths.h"
#include "protocol/result.h"

#include <atomic>
#include <optional>
#include <vector>

namespace slop::workspace {

enum class Access { Read, Write };

struct Policy {
    /// Absolute paths that the user lets through the secret checks.
    std::vector<std::string> allowed_secrets;
};

struct Skipped {
    std::string path;
    std::string reason;
};

struct FileStamp {
    std::string path;
    std::uint64_t size = 0;
    /// Changes with the size, inode, mode, mtime or ctime. Zero where a later write could leave those as they are.
    std::uint64_t stamp = 0;
};

struct Listing {
    /// Sorted by path.
    std::vector<FileStamp> files;
    std::vector<Skipped> skipped;
};

/// A project folder under the one path policy. Immutable, so any thread may use it. It reads the disk, so the event
/// loop does not. Paths are relative to the root, with forward slashes.
class Workspace {
public:
    explicit Workspace(fs::path root, Policy policy = {});

    const fs::path& root() const { return root_; }
    const Policy& policy() const { return policy_; }

    /// The normal relative form of a path, with links followed. Refuses what is outside the project, a secret, or in
    /// .git.
    Result<std::string> resolve(std::string_view path, Access access) const;
    /// Raw bytes; NotFound where there is no such file.
    Result<std::string> read(std::string_view path) const;
    /// The files under a folder that git does not ignore.
    Result<Listing> list(std::string_view folder = {}, const std::atomic<bool>* cancelled = nullptr) const;

private:
    fs::path root_;
    Policy policy_;
};

} // namespace slop::workspace
