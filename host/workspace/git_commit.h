#pragma once

#include "platform/paths.h"
#include "protocol/effects.h"

#include <span>

namespace slop::workspace {

/// Commits these changes, in their order, on top of HEAD, and answers the commit's id. Whatever else is edited or
/// staged, in the same files too, stays edited or staged. No hook runs. For the pool; errors are thrown as a Failure.
std::string commitChanges(const fs::path& project, std::span<const FileChange> changes, const std::string& message);

} // namespace slop::workspace
