#pragma once

#include <mutex>
#include <string>
#include <vector>

namespace slop::workspace {

/// What listing needs from git's own files. They are read directly, because starting libgit2 takes longer than listing
/// most projects.
class Repository {
public:
    /// `top` is absolute. Without a .git there, only the user's own settings apply.
    explicit Repository(std::string top);

    /// The texts of the ignore files that are not in the work tree, weakest first.
    const std::vector<std::string>& excludes() const { return excludes_; }
    bool ignoresCase() const { return ignores_case_; }
    /// Whether the index has the file at this absolute path, or one under it. Any thread.
    bool tracks(std::string_view path) const;

private:
    void readConfig(const std::string& file, int depth = 0);
    void readIndex(const std::string& file) const;

    std::string top_;
    std::string git_dir_;
    std::string excludes_file_;
    std::vector<std::string> excludes_;
    bool ignores_case_ = false;
    std::size_t hash_bytes_ = 20;
    mutable std::once_flag index_read_;
    mutable std::vector<std::string> tracked_;
};

} // namespace slop::workspace
