#pragma once

#include "protocol/json.h"

namespace slop::loader {

/// Checks a value against a JSON Schema, and names the first member that does not fit.
Result<> validate(const Json& value, const Json& schema);

} // namespace slop::loader
