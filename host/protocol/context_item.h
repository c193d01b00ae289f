#pragma once

#include "protocol/fields.h"

namespace slop {

enum class View { Full, Skeleton, Outline, Symbols, Slices, Listed, Off };
SLOP_ENUM(View, "full", "skeleton", "outline", "symbols", "slices", "listed", "off")

struct Slice {
    int start_line = 1;
    int end_line = 1;
    /// What the lines held when they were chosen, by which the slice follows edits.
    std::optional<std::string> anchor;
    SLOP_FIELDS(start_line, end_line, anchor)
};

/// A file, folder or glob and how much of it the model sees. A later item overrides an earlier one.
struct ContextItem {
    std::string path;
    /// Full when absent.
    std::optional<View> view;
    std::vector<std::string> symbols;
    std::vector<Slice> slices;
    SLOP_FIELDS(path, view, symbols, slices)
};

/// Something that was left out, and why.
struct Skipped {
    std::string path;
    std::string reason;
    /// Withheld as a secret, which the user can let through.
    bool secret = false;
    SLOP_FIELDS(path, reason, secret)
};

} // namespace slop
