#include "models/review/message_log.h"

#include <QDateTime>
#include <atomic>
#include <deque>
#include <mutex>

namespace slop::ui::message_log {
namespace {

constexpr std::size_t max_messages = 500;
constexpr qsizetype max_message_characters = 2000;

struct Log {
    std::mutex mutex;
    std::deque<LogMessage> messages;
    std::int64_t count = 0;
};

Log& theLog() {
    // Never destroyed: Qt still logs while static objects go.
    static Log& log = *new Log;
    return log;
}

std::atomic<QtMessageHandler> next_handler = nullptr;

void keepQtMessage(QtMsgType type, const QMessageLogContext& context, const QString& text) {
    add(type == QtDebugMsg || type == QtInfoMsg ? "info" : "warning", text);
    if (const QtMessageHandler next = next_handler)
        next(type, context, text);
}

} // namespace

void captureQtMessages() {
    if (const QtMessageHandler previous = qInstallMessageHandler(keepQtMessage); previous != keepQtMessage)
        next_handler = previous;
}

void add(const QString& source, const QString& text) {
    Log& log = theLog();
    const std::scoped_lock lock(log.mutex);
    log.messages.push_front(
        {++log.count, QDateTime::currentMSecsSinceEpoch(), source, text.left(max_message_characters)});
    if (log.messages.size() > max_messages)
        log.messages.pop_back();
}

std::vector<LogMessage> latest() {
    Log& log = theLog();
    const std::scoped_lock lock(log.mutex);
    return {log.messages.begin(), log.messages.end()};
}

} // namespace slop::ui::message_log
