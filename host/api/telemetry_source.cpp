#include "api/telemetry_source.h"

#include "platform/pool.h"

namespace slop::api {
namespace {

constexpr std::chrono::milliseconds telemetry_period{500};
/// Over a shorter time, a share of the CPU would be noise.
constexpr std::int64_t least_measuring_gap_ms = 200;

} // namespace

TelemetrySource::TelemetrySource(Bus& bus, const HttpServer& http, const EventStream& stream)
    : bus_(bus), http_(http), stream_(stream), use_(platform::resourceUse()) {
    uptime_.start();
    bus.handle<GetTelemetry>(this,
                             [this](const GetTelemetry&, Principal, const Done<Telemetry>& done) { sample(done); });
    ticks_.callOnTimeout(this, [this] { sample([this](const Result<Telemetry>& taken) { bus_.publish(*taken); }); });
    connect(&stream, &EventStream::subscribersChanged, this, [this] {
        if (!stream_.wants(Category::System))
            ticks_.stop();
        else if (!ticks_.isActive())
            ticks_.start(telemetry_period);
    });
}

void TelemetrySource::measureProcess() {
    const std::int64_t now_ms = uptime_.elapsed();
    const std::int64_t gap_ms = now_ms - measured_at_ms_.value_or(0);
    if (measured_at_ms_ && gap_ms < least_measuring_gap_ms)
        return;
    const double cpu_before_s = std::exchange(use_, platform::resourceUse()).cpu_s;
    cpu_percent_ = 100 * (use_.cpu_s - cpu_before_s) * 1000 / static_cast<double>(std::max<std::int64_t>(gap_ms, 1));
    measured_at_ms_ = now_ms;
}

void TelemetrySource::sample(const Done<Telemetry>& done) {
    platform::post(this, [this, done, posted_ns = uptime_.nsecsElapsed()] {
        const double lag_ms = static_cast<double>(uptime_.nsecsElapsed() - posted_ns) / 1e6;
        measureProcess();
        bus_.call(Principal::Ordinary, GetFrames{}, this, [this, done, lag_ms](const Result<Frames>& painted) {
            const Frames frames = painted ? *painted : Frames{};
            done(Telemetry{.event_queue_depth = stream_.backlog(),
                           .threads = use_.threads,
                           .tasks = platform::backgroundTasks(),
                           .cpu_percent = cpu_percent_,
                           .rss_bytes = use_.rss_bytes,
                           .fps = frames.fps,
                           .slowest_frame_ms = frames.slowest_frame_ms,
                           .loop_lag_ms = lag_ms,
                           .connections = static_cast<std::int64_t>(http_.connections()),
                           .subscribers = static_cast<std::int64_t>(stream_.subscribers()),
                           .requests = http_.requests(),
                           .uptime_ms = uptime_.elapsed()});
        });
    });
}

} // namespace slop::api
