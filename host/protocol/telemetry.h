#pragma once

#include "protocol/command.h"

#include <chrono>
#include <deque>

namespace slop {

/// The window's painting during the last second. An idle window paints nothing.
struct Frames {
    double fps = 0;
    double slowest_frame_ms = 0;
    SLOP_FIELDS(fps, slowest_frame_ms)
};

/// The window answers it from its FrameMeter.
struct GetFrames {
    static constexpr CommandInfo info{"GET", "/api/system/frames", "How the window painted during the last second"};
    using Reply = Frames;
};

class FrameMeter {
public:
    using Clock = std::chrono::steady_clock;

    /// Call it after each repaint of the window.
    void record(Clock::time_point started, Clock::time_point ended = Clock::now());
    Frames lastSecond(Clock::time_point now = Clock::now()) const;

private:
    std::deque<std::pair<Clock::time_point, Clock::duration>> frames_;
};

/// Published twice a second, and only while a WebSocket client subscribes to the system category.
struct Telemetry {
    static constexpr EventInfo info{Category::System, "telemetry"};
    /// Events that the slowest subscriber has yet to be sent.
    std::int64_t event_queue_depth = 0;
    std::int64_t threads = 0;
    /// Background work that is queued or running.
    std::int64_t tasks = 0;
    /// Of one core, since the previous sample.
    double cpu_percent = 0;
    std::int64_t rss_bytes = 0;
    double fps = 0;
    double slowest_frame_ms = 0;
    /// How long work waited for the event loop.
    double loop_lag_ms = 0;
    std::int64_t connections = 0;
    std::int64_t subscribers = 0;
    std::int64_t requests = 0;
    std::int64_t uptime_ms = 0;
    SLOP_FIELDS(event_queue_depth, threads, tasks, cpu_percent, rss_bytes, fps, slowest_frame_ms, loop_lag_ms,
                connections, subscribers, requests, uptime_ms)
};

/// A panel asks for it on a timer of its own, while it is visible.
struct GetTelemetry {
    static constexpr CommandInfo info{"GET", "/api/system/telemetry", "Queues, threads, CPU, memory and frame rate"};
    using Reply = Telemetry;
};

struct ApiAccess {
    std::string url;
    std::vector<std::string> connection_files;
    std::vector<std::string> allowed_origins;
    /// Whether the launcher gave an approver token.
    bool approver_token_set = false;
    /// The caller's.
    Principal principal = Principal::Ordinary;
    SLOP_FIELDS(url, connection_files, allowed_origins, approver_token_set, principal)
};

struct GetApiAccess {
    static constexpr CommandInfo info{"GET", "/api/system/access", "Where the API listens, and whom it admits"};
    using Reply = ApiAccess;
};

} // namespace slop
