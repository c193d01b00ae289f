#pragma once

namespace slop::platform {

/// For a process that stays open: large buffers go back to the system when they are freed.
void returnLargeBuffersWhenFreed();

} // namespace slop::platform
