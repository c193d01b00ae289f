#pragma once

#include "gate/applier.h"
#include "protocol/diff.h"

namespace slop::gate {

/// Files and folders that steer a tool, or that one runs by itself: ours, an editor's, an agent's, CI's or git's.
std::span<const std::string_view> settingsNames();
bool isSettingsPath(const std::string& path);

/// A large deletion, and a settings file.
void flagContent(FileDiff& file);
void flagMode(FileDiff& file, unsigned new_mode);

/// For the ordinary principal, who may not read a file that holds a key.
void withholdDiff(FileDiff& file);

/// What has happened, or would, as flagged diffs. For the pool.
std::vector<FileDiff> diffSteps(std::vector<FileStep> steps);

} // namespace slop::gate
