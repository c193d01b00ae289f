#pragma once

#include "protocol/command.h"

// The open project's files under the path policy. Paths are relative to the project, with forward slashes.
namespace slop {

struct FolderEntry {
    std::string name;
    bool folder = false;
    /// Git ignores it.
    bool ignored = false;
    /// Its name marks it as a secret, so it cannot be read.
    bool secret = false;
    SLOP_FIELDS(name, folder, ignored, secret)
};

struct ListFolder {
    static constexpr CommandInfo info{"GET", "/api/files/list", "One folder's entries: folders first, each by name"};
    struct Reply {
        std::vector<FolderEntry> entries;
        SLOP_FIELDS(entries)
    };
    /// The project's top when absent or empty.
    std::optional<std::string> path;
    SLOP_FIELDS(path)
};

struct ReadFile {
    static constexpr CommandInfo info{"GET", "/api/files/read", "A file's text; binary and secret files are refused"};
    struct Reply {
        std::string path;
        /// UTF-8 without a byte order mark, whatever the file's encoding. Line endings are the file's.
        std::string text;
        SLOP_FIELDS(path, text)
    };
    std::string path;
    SLOP_FIELDS(path)
};

struct FileMatch {
    std::string path;
    /// For a symbol: its qualified name and where it is.
    std::optional<std::string> symbol;
    std::optional<int> line;
    SLOP_FIELDS(path, symbol, line)
};

struct FindFiles {
    static constexpr CommandInfo info{"GET", "/api/files/find", "Files and symbols that match loosely, best first"};
    struct Reply {
        std::vector<FileMatch> matches;
        SLOP_FIELDS(matches)
    };
    std::optional<std::string> query;
    /// Look among the symbols too.
    bool symbols = false;
    /// 50 when absent.
    std::optional<int> limit;
    SLOP_FIELDS(query, symbols, limit)
};

} // namespace slop
