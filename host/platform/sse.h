#pragma once

#include "protocol/fields.h"

namespace slop::platform {

/// Server-sent events, or one JSON value a line.
enum class Framing { Sse, Ndjson };
SLOP_ENUM(Framing, "sse", "ndjson")

struct StreamEvent {
    /// Empty unless the server names it.
    std::string name;
    std::string data;
    SLOP_FIELDS(name, data)
    bool operator==(const StreamEvent&) const = default;
};

/// Cuts a stream into events, however its bytes are split. Comments are skipped.
class EventParser {
public:
    static constexpr std::size_t max_event_bytes = 64 << 20;

    explicit EventParser(Framing framing = Framing::Sse) : framing_(framing) {}

    /// The events that these bytes complete. Throws a Failure once an event is longer than max_event_bytes.
    std::vector<StreamEvent> feed(std::string_view bytes);
    /// At the stream's end: a last event that lacks its terminator.
    std::vector<StreamEvent> finish();
    /// The lines that were no part of any event, such as an error in plain JSON.
    const std::string& stray() const { return stray_; }

private:
    void takeLine(std::string_view line, std::vector<StreamEvent>& events);

    Framing framing_;
    std::string line_;
    std::string name_;
    std::optional<std::string> data_;
    std::string stray_;
    bool after_return_ = false;
    bool first_line_ = true;
};

} // namespace slop::platform
