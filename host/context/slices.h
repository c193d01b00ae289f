#pragma once

#include "protocol/context_item.h"
#include "protocol/result.h"

#include <span>

namespace slop::context {

/// The slice with an anchor, by which it finds its lines again after edits. Refuses a range that the text has not.
Result<Slice> anchorSlice(Slice slice, std::string_view text);

/// The slices' lines where they are now, each under a line that gives its range.
Result<std::string> sliceText(std::span<const Slice> slices, std::string_view text);

} // namespace slop::context
