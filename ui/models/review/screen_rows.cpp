#include "models/review/screen_rows.h"

#include <algorithm>

namespace slop::ui {
namespace {

int wrappedHeight(const DiffSection& section, int line, int columns) {
    return line < 0 ? 1 : std::max(1, (section.lines[line].cells + columns - 1) / columns);
}

ScreenRow splitRow(const DiffLine& line, int section, int index) {
    if (line.kind == LineKind::Added)
        return {section, -1, index, true};
    return {section, index, line.kind == LineKind::Removed ? line.partner : index, true};
}

} // namespace

std::vector<ScreenRow> layOutRows(const std::vector<DiffSection>& sections, DiffColumns columns) {
    std::vector<ScreenRow> rows;
    int top = 0;
    for (int number = 0; number < std::ssize(sections); ++number) {
        const DiffSection& section = sections[number];
        for (int index = 0; index < std::ssize(section.lines); ++index) {
            const DiffLine& line = section.lines[index];
            const bool split = columns.half > 0 && !line.isHeading() && line.kind != LineKind::Plain;
            if (split && line.kind == LineKind::Added && line.partner >= 0)
                continue;
            ScreenRow row = split ? splitRow(line, number, index) : ScreenRow{number, index};
            const int width = split ? columns.half : line.isHeading() ? columns.heading : columns.whole;
            row.top = top;
            row.height = std::max(wrappedHeight(section, row.left, width), wrappedHeight(section, row.right, width));
            top += row.height;
            rows.push_back(row);
        }
    }
    return rows;
}

} // namespace slop::ui
