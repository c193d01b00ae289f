#pragma once

#include "protocol/bus.h"

namespace slop::api {

constexpr std::size_t max_event_log_bytes = std::size_t{16} * 1024 * 1024;

/// The categories that a client asked for. None means all.
struct CategoryFilter {
    std::vector<Category> categories;
    bool admits(Category category) const;
};

/// The newest events, each encoded once. Readers are cursors into it, so a slow one costs no memory.
class EventLog : public QObject {
    Q_OBJECT
public:
    struct Held {
        std::int64_t seq;
        Category category;
        std::string json;
    };
    using Position = std::deque<Held>::const_iterator;

    /// Answers GET /api/events.
    explicit EventLog(Bus& bus);

    /// The last event's, or the bus's at the time that the log began.
    std::int64_t seq() const { return seq_; }
    /// Just before the oldest event that is held.
    std::int64_t earliest() const { return forgotten_; }

    /// Conflict unless every event after `since` is held.
    Result<> checkHeld(std::int64_t since) const;
    Position after(std::int64_t since) const;
    Position end() const { return events_.end(); }

signals:
    void appended();

private:
    void append(const Event& event);

    std::deque<Held> events_;
    std::size_t bytes_ = 0;
    std::int64_t seq_;
    std::int64_t forgotten_ = 0;
};

} // namespace slop::api
