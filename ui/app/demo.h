#pragma once

#include "platform/paths.h"
#include "protocol/bus.h"

// The guided demo: a recording drives the real tools and the real gate on a scratch copy of examples/demo/project.
namespace slop::ui {

class Banner;

/// A fresh copy each time, so that it always has its bug and no history.
Result<fs::path> copyDemo();
bool isDemo(const fs::path& project);

/// Chooses the recording, writes the first message, and says at each step what to try.
void guideDemo(const Client& client, Banner& banner);

} // namespace slop::ui
