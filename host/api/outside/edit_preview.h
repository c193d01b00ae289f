#pragma once

#include "api/outside/commands.h"
#include "protocol/effects.h"
#include "workspace/workspace.h"

namespace slop::api {

/// The file's bytes after the edit, as Gemini CLI and Claude Code make them. Throws a Failure unless the text to
/// replace is there exactly: they would go on to guess, and the user would have approved something else.
std::string bytesAfter(const OutsideEdit& edit, const std::optional<std::string>& before);

/// Nothing for a file that the path policy keeps from view, such as a secret one or one outside the project.
std::optional<FileChange> previewEdit(const OutsideEdit& edit, std::shared_ptr<const workspace::Workspace> workspace);

} // namespace slop::api
