#include "protocol/telemetry.h"

#include <algorithm>

namespace slop {

void FrameMeter::record(Clock::time_point started, Clock::time_point ended) {
    while (!frames_.empty() && ended - frames_.front().first > std::chrono::seconds(1))
        frames_.pop_front();
    frames_.emplace_back(ended, ended - started);
}

Frames FrameMeter::lastSecond(Clock::time_point now) const {
    Frames frames;
    for (const auto& [ended, took] : frames_) {
        if (now - ended > std::chrono::seconds(1))
            continue;
        ++frames.fps;
        frames.slowest_frame_ms =
            std::max(frames.slowest_frame_ms, std::chrono::duration<double, std::milli>(took).count());
    }
    return frames;
}

} // namespace slop
