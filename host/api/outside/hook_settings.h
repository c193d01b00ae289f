#pragma once

#include "api/outside/hooks.h"

namespace slop::api {

struct HookSetup {
    fs::path program;
    /// How long the bridge waits for the user. The agent is told to wait a little longer.
    int timeout_s = 3600;
    bool allow_headless = false;
};

/// The agent's settings file: the user's own, or else that of a project.
fs::path hookSettingsFile(const HookDialect& dialect, const std::optional<fs::path>& project);

/// `settings` with our hook, in place of an earlier one of ours. Every other byte stays, comments
/// too. Throws a Failure for text that is not a JSON object.
std::string withHook(const std::string& settings, const HookDialect& dialect, const HookSetup& setup);

} // namespace slop::api
