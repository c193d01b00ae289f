#pragma once

#include "syntax/graph.h"

#include <unordered_map>

namespace slop::syntax {

/// Empty for a file at the top.
std::string_view folderOf(std::string_view path);
/// The folder of `path` and those above it, nearest first, ending with the empty one.
std::vector<std::string_view> foldersAbove(std::string_view path);

/// Finds files by their paths, without the disk. Answers are indices into the files.
class FileFinder {
public:
    using Found = std::optional<std::size_t>;

    explicit FileFinder(std::span<const IndexedFile> files);

    /// `relative` may hold "." and "..".
    Found at(std::string_view folder, std::string_view relative) const;
    /// Of the files whose paths end so, the one nearest to `from`.
    Found endingIn(std::string_view tail, std::string_view from) const;
    std::vector<std::size_t> inFolder(std::string_view folder) const;

private:
    std::span<const IndexedFile> files_;
    std::unordered_map<std::string_view, std::size_t> by_path_;
    /// By the last part of the path, and by the last two.
    std::unordered_map<std::string_view, std::vector<std::size_t>> by_tail_;
    std::unordered_map<std::string_view, std::vector<std::size_t>> by_folder_;
};

} // namespace slop::syntax
