#pragma once

#include "protocol/fields.h"

namespace slop {

enum class RowKind { Context, Removed, Added };

struct DiffRow {
    RowKind kind = RowKind::Context;
    /// From 1; 0 on the side that lacks the line.
    int old_line = 0;
    int new_line = 0;
    /// Raw bytes with the line's ending, which a file's last line may lack.
    std::string text;
};

/// Cut as `diff -U3` cuts them. A change with no lines to show, such as a move, has one hunk without rows.
struct Hunk {
    /// Unique among the files of one request.
    int id = 0;
    int old_start = 0;
    int old_lines = 0;
    int new_start = 0;
    int new_lines = 0;
    /// Not in JSON, where the file's `diff` has them.
    std::vector<DiffRow> rows;
    SLOP_FIELDS(id, old_start, old_lines, new_start, new_lines)
};

enum class FlagKind { LargeDeletion, Settings, SyntaxError, Mode, Link };
SLOP_ENUM(FlagKind, "large deletion", "settings", "syntax error", "mode", "link")

/// Something to know before approving.
struct Flag {
    FlagKind kind = FlagKind::LargeDeletion;
    /// A whole sentence.
    std::string text;
    /// In the new text.
    std::optional<int> line;
    SLOP_FIELDS(kind, text, line)
};

enum class FileStatus { Modified, Added, Deleted, Moved };
SLOP_ENUM(FileStatus, "modified", "added", "deleted", "moved")

struct FileDiff {
    std::string path;
    FileStatus status = FileStatus::Modified;
    std::optional<std::string> moved_from;
    /// Either side holds a NUL byte. There are no rows, and it cannot be amended.
    bool binary = false;
    int added = 0;
    int removed = 0;
    /// The gravest first.
    std::vector<Flag> flags;
    /// Unified, with its --- and +++ lines.
    std::string diff;
    std::vector<Hunk> hunks;
    /// Raw bytes, absent where the file does not exist. Not in JSON.
    std::optional<std::string> before;
    std::optional<std::string> after;
    SLOP_FIELDS(path, status, moved_from, binary, added, removed, flags, diff, hunks)
};

} // namespace slop
