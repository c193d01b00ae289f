#pragma once

#include "platform/paths.h"

#include <set>
#include <vector>

namespace slop::workspace {

/// Those of the project's files whose very bytes are in HEAD under their name. For the pool.
std::set<std::string> filesAsCommitted(const fs::path& project, const std::vector<std::string>& paths);

} // namespace slop::workspace
