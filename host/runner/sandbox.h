#pragma once

#include <filesystem>

namespace slop::runner {

struct Sandbox {
    std::filesystem::path library;
    /// Also lets it read the user's files and start programs.
    bool write = false;
    bool network = false;
    /// A forbidden attempt ends the process with a message, where it would otherwise only fail.
    bool fatal = false;
};

/// Restricts this process and its children for good, and ties its life to its parent's. Throws if it cannot.
void enter(const Sandbox& sandbox);

} // namespace slop::runner
