#pragma once

#include "protocol/result.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

// The protocol between the host and a plugin runner. A packet is a kind and its fields, each a length and bytes:
//   the runner opens with  ok MANIFEST TOOLS PROVIDER AGENT, or error MESSAGE
//   the host asks          read|plan|invoke TOOL ARGUMENTS, open, or step INPUT
//   the runner answers     ok BYTES or error MESSAGE, after any number of service NAME ARGUMENTS, answered alike.
namespace slop::loader::wire {

using Packet = std::vector<std::string>;
using Length = std::uint32_t;

constexpr Length max_packet_bytes = 256 << 20;
constexpr Length first_piece_bytes = 64 << 10;
constexpr Length max_fields = 5;
constexpr std::string_view step_names[] = {"read", "plan", "invoke"};

inline std::string encode(std::initializer_list<std::string_view> fields) {
    std::string bytes;
    const auto add_length = [&](std::size_t size) {
        const auto length = static_cast<Length>(size);
        bytes.append(reinterpret_cast<const char*>(&length), sizeof length);
    };
    add_length(fields.size());
    for (const std::string_view field : fields) {
        add_length(field.size());
        bytes += field;
    }
    return bytes;
}

inline std::string encode(const Result<std::string>& answer) {
    return answer ? encode({"ok", *answer}) : encode({"error", answer.error().message});
}

/// `read(span)` fills the span or throws. Throws a Failure for a packet past the limits.
template <class Read>
Packet decode(Read read) {
    const auto take_length = [&](Length most) {
        Length length = 0;
        read(std::span(reinterpret_cast<char*>(&length), sizeof length));
        if (length > most)
            throw Failure(ErrorCode::TooLarge, "sent a malformed or oversized message");
        return length;
    };
    Packet packet(take_length(max_fields));
    Length room = max_packet_bytes;
    for (std::string& field : packet) {
        const Length length = take_length(room);
        room -= length;
        // Memory follows the bytes that arrive, not the length that is claimed.
        for (std::size_t filled = 0; filled < length; filled = field.size()) {
            field.resize(std::min<std::size_t>(length, 2 * filled + first_piece_bytes));
            read(std::span(field).subspan(filled));
        }
    }
    // Missing fields read as empty, so that neither side indexes past the end.
    packet.resize(max_fields);
    return packet;
}

inline Result<std::string> toResult(Packet packet) {
    if (packet[0] == "ok")
        return std::move(packet[1]);
    return Error{ErrorCode::Failed, std::move(packet[1])};
}

} // namespace slop::loader::wire
