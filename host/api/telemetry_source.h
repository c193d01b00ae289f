#pragma once

#include "api/event_stream.h"
#include "api/http_server.h"
#include "platform/resources.h"
#include "protocol/telemetry.h"

#include <QElapsedTimer>
#include <QTimer>

namespace slop::api {

/// Answers GetTelemetry, and publishes it while somebody subscribes. Otherwise it does nothing.
class TelemetrySource : public QObject {
public:
    TelemetrySource(Bus& bus, const HttpServer& http, const EventStream& stream);

private:
    void sample(const Done<Telemetry>& done);
    void measureProcess();

    Bus& bus_;
    const HttpServer& http_;
    const EventStream& stream_;
    QTimer ticks_;
    QElapsedTimer uptime_;
    std::optional<std::int64_t> measured_at_ms_;
    platform::ResourceUse use_;
    double cpu_percent_ = 0;
};

} // namespace slop::api
