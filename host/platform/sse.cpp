#include "platform/sse.h"

#include "protocol/result.h"

#include <algorithm>

namespace slop::platform {

std::vector<StreamEvent> EventParser::feed(std::string_view bytes) {
    std::vector<StreamEvent> events;
    while (!bytes.empty()) {
        if (std::exchange(after_return_, false) && bytes.front() == '\n') {
            bytes.remove_prefix(1);
            continue;
        }
        const auto end = std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; });
        line_.append(bytes.begin(), end);
        if (line_.size() + (data_ ? data_->size() : 0) + stray_.size() > max_event_bytes)
            throw Failure(ErrorCode::TooLarge, "The server sent an event of more than 64 MiB.");
        if (end == bytes.end())
            break;
        after_return_ = *end == '\r';
        bytes = {end + 1, bytes.end()};
        takeLine(line_, events);
        line_.clear();
    }
    return events;
}

std::vector<StreamEvent> EventParser::finish() {
    after_return_ = false;
    return feed("\n\n");
}

void EventParser::takeLine(std::string_view line, std::vector<StreamEvent>& events) {
    if (std::exchange(first_line_, false) && line.starts_with("\xEF\xBB\xBF"))
        line.remove_prefix(3);
    if (framing_ == Framing::Ndjson) {
        if (line.find_first_not_of(" \t") != std::string_view::npos)
            events.push_back({{}, std::string(line)});
        return;
    }
    if (line.empty()) {
        if (data_)
            events.push_back({name_, std::move(*data_)});
        name_.clear();
        data_.reset();
        return;
    }
    const std::string_view field = line.substr(0, line.find(':'));
    std::string_view value = line.substr(std::min(field.size() + 1, line.size()));
    if (value.starts_with(' '))
        value.remove_prefix(1);
    if (field == "data")
        (data_ ? data_->append("\n") : data_.emplace()).append(value);
    else if (field == "event")
        name_ = value;
    else if (!field.empty() && field != "id" && field != "retry")
        stray_.append(line).append("\n");
}

} // namespace slop::platform
