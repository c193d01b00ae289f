#include "syntax/file_finder.h"

namespace slop::syntax {
namespace {

std::string_view lastTwoParts(std::string_view path) {
    const std::string_view above = folderOf(folderOf(path));
    return above.empty() ? path : path.substr(above.size() + 1);
}

} // namespace

std::string_view folderOf(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::vector<std::string_view> foldersAbove(std::string_view path) {
    std::vector<std::string_view> folders{folderOf(path)};
    while (!folders.back().empty())
        folders.push_back(folderOf(folders.back()));
    return folders;
}

FileFinder::FileFinder(std::span<const IndexedFile> files) : files_(files) {
    for (std::size_t index = 0; index < files.size(); ++index) {
        const std::string_view path = files[index].path;
        by_path_.emplace(path, index);
        by_tail_[workspace::fileName(path)].push_back(index);
        by_tail_[lastTwoParts(path)].push_back(index);
        by_folder_[folderOf(path)].push_back(index);
    }
}

FileFinder::Found FileFinder::at(std::string_view folder, std::string_view relative) const {
    std::string path(folder);
    for (const std::string_view part : split(relative, "/")) {
        if (part == ".." && path.empty())
            return std::nullopt;
        if (part == "..")
            path.resize(folderOf(path).size());
        else if (!part.empty() && part != ".")
            path.append(path.empty() ? "" : "/").append(part);
    }
    const auto found = by_path_.find(path);
    return found == by_path_.end() ? Found() : found->second;
}

FileFinder::Found FileFinder::endingIn(std::string_view tail, std::string_view from) const {
    const auto candidates = by_tail_.find(lastTwoParts(tail));
    if (candidates == by_tail_.end())
        return std::nullopt;
    Found nearest;
    std::pair<std::ptrdiff_t, std::ptrdiff_t> best;
    for (const std::size_t index : candidates->second) {
        const std::string_view path = files_[index].path;
        if (!path.ends_with(tail) || (path.size() > tail.size() && path[path.size() - tail.size() - 1] != '/'))
            continue;
        const std::pair closeness(std::count(path.begin(), std::ranges::mismatch(path, from).in1, '/'),
                                  -std::ssize(path));
        if (!nearest || closeness > best)
            nearest = index, best = closeness;
    }
    return nearest;
}

std::vector<std::size_t> FileFinder::inFolder(std::string_view folder) const {
    const auto found = by_folder_.find(folder);
    return found == by_folder_.end() ? std::vector<std::size_t>() : found->second;
}

} // namespace slop::syntax
