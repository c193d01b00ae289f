#pragma once

#include "lines.h"

namespace files {

/// The numbered lines of the file that are most like `wanted`; empty if none is.
std::string nearestText(const Lines& file, const Lines& wanted);

} // namespace files
