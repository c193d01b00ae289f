#pragma once

#include <QString>
#include <vector>

namespace slop::ui {

struct LogMessage {
    /// Counts from 1, and only grows.
    std::int64_t number = 0;
    std::int64_t time_ms = 0;
    QString source;
    QString text;
};

/// The latest messages of this run, in bounded memory. Any thread may use it.
namespace message_log {

/// From now on, also keeps what Qt's logging prints.
void captureQtMessages();
void add(const QString& source, const QString& text);
/// Newest first.
std::vector<LogMessage> latest();

} // namespace message_log
} // namespace slop::ui
