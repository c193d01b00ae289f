#pragma once

#include "models/review/diff_section.h"

namespace slop::ui {

/// One line, or two side by side, wrapped so that nothing is ever out of sight to the right.
struct ScreenRow {
    int section = 0;
    /// Indices into the section's lines, or -1 for a gap. A row that is not split has only `left`.
    int left = -1;
    int right = -1;
    bool split = false;
    /// In screen lines.
    int top = 0;
    int height = 1;

    int line() const { return left < 0 ? right : left; }
};

/// How many cells fit in a row of each shape.
struct DiffColumns {
    int heading = 80;
    int whole = 80;
    /// Zero for the unified layout.
    int half = 0;
    bool operator==(const DiffColumns&) const = default;
};

std::vector<ScreenRow> layOutRows(const std::vector<DiffSection>& sections, DiffColumns columns);

} // namespace slop::ui
