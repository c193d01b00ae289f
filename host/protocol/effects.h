#pragma once

#include "protocol/fields.h"

namespace slop {

enum class EffectKind { Write, Splice, Delete, Move, Command, Fetch, Invoke };
SLOP_ENUM(EffectKind, "write", "splice", "delete", "move", "command", "fetch", "invoke")

/// What a mutating tool's plan asks of the host. A plan is any number of file effects, or exactly one of the others.
struct Effect {
    EffectKind kind = EffectKind::Invoke;
    /// write {path, text}, splice {path, offset, length, text}, delete {path}, move {path, to}.
    /// A splice counts the bytes that "files.read" gave. The host fits `text` to the file's line endings.
    std::optional<std::string> path;
    std::optional<std::string> text;
    std::optional<std::size_t> offset;
    std::optional<std::size_t> length;
    std::optional<std::string> to;
    /// command {interpreter, script, timeout_s?, network?}: runs `interpreter` with a file that holds the script,
    /// named with `script_suffix`, as its last argument.
    std::vector<std::string> interpreter;
    std::optional<std::string> script;
    std::optional<std::string> script_suffix;
    std::optional<double> timeout_s;
    bool network = false;
    /// fetch {url}
    std::optional<std::string> url;
    SLOP_FIELDS(kind, path, text, offset, length, to, interpreter, script, script_suffix, timeout_s, network, url)

    bool touchesFiles() const { return kind <= EffectKind::Move; }
};

/// One file's raw bytes before and after; absent where the file does not exist.
struct FileChange {
    /// Relative to the project, with forward slashes.
    std::string path;
    std::optional<std::string> before;
    std::optional<std::string> after;
    /// A move is a deletion of the old path and a creation that names it here, and keeps its mode.
    std::optional<std::string> moved_from;
    /// Set only where the permission bits are to change, or a new file is not to have the default ones.
    std::optional<unsigned> mode;
};

} // namespace slop
