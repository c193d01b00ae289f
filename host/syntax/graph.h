#pragma once

#include "syntax/facts.h"

// How the files of a project lean on each other.
namespace slop::syntax {

struct IndexedFile {
    std::string_view path;
    /// Both null for a file that is not code, or cannot be read.
    const Language* language = nullptr;
    std::shared_ptr<const Uses> uses;
};

/// For each file, the indices of those among `files` that it imports, in order. Files without `uses` import nothing.
using ImportGraph = std::vector<std::vector<std::size_t>>;
ImportGraph resolveImports(const workspace::Workspace& workspace, std::span<const IndexedFile> files);

/// As Index::rank().
std::vector<double> rankFiles(std::span<const IndexedFile> files, const ImportGraph& imports,
                              std::span<const std::string> seeds, std::string_view focus);

} // namespace slop::syntax
