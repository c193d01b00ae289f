#pragma once

#include "platform/confinement.h"

#include <map>

namespace slop::platform {

/// Scratch is an empty folder to write in; Borrowed shows the real one and drops what is written.
/// Link is another name for a path that is in view.
enum class Sight { Hidden, Scratch, Link, ReadOnly, Borrowed, Writable };

/// The file system as a confined process sees it, whichever mechanism enforces it. A path takes the sight of its
/// nearest ancestor here, and ancestors sort first.
using FileView = std::map<fs::path, Sight>;

FileView viewOf(const Confinement& confinement, const fs::path& program, const fs::path& directory);

Sight sightOf(const FileView& view, fs::path path);

} // namespace slop::platform
