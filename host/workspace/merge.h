#pragma once

#include <optional>
#include <string>

namespace slop::workspace {

/// A file's raw bytes, absent where it does not exist.
using Version = std::optional<std::string>;

struct Merged {
    bool conflict = false;
    /// In a conflict: the text with markers, or `ours` for a binary file or one that a side deleted.
    Version bytes;
};

/// Both sides' changes to `base`, line by line. For the pool; errors are thrown as a Failure.
Merged merge(const Version& base, const Version& ours, const Version& theirs);

} // namespace slop::workspace
