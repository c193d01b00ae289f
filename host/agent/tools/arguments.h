#pragma once

#include "protocol/json.h"

namespace slop::agent {

/// A call's arguments, parsed strictly and never repaired. A null member counts as left out.
Result<Json> parseArguments(std::string_view text, const Json& schema);

} // namespace slop::agent
