#pragma once

#include "protocol/fields.h"

// A conversation as every provider receives it.
namespace slop {

enum class PartType { Text, Reasoning, Image, ToolCall, ToolResult };
SLOP_ENUM(PartType, "text", "reasoning", "image", "tool_call", "tool_result")

struct Part {
    PartType type = PartType::Text;
    /// For an image, base64. For a call, its arguments as the model wrote them.
    std::string text;
    /// Pair a call with its result.
    std::optional<std::string> id;
    std::optional<std::string> name;
    std::optional<std::string> media_type;
    std::optional<bool> is_error;
    /// What the provider needs back unaltered, such as a signature. It may sit on reasoning that has no text.
    Json opaque;
    SLOP_FIELDS(type, text, id, name, media_type, is_error, opaque)
    bool operator==(const Part&) const = default;
};

enum class Role { User, Assistant, Tool };
SLOP_ENUM(Role, "user", "assistant", "tool")

/// The host guarantees: the first message is the user's; an assistant message with calls is followed by one tool
/// message with every result in call order; no message and no text part is empty; call ids are unique and arguments
/// are a JSON object; reasoning and opaque data appear only where the same model produced them from the same prefix.
struct Message {
    Role role = Role::User;
    std::vector<Part> parts;
    SLOP_FIELDS(role, parts)
    bool operator==(const Message&) const = default;
};

struct ToolSpec {
    std::string name;
    std::string description;
    Json input_schema;
    SLOP_FIELDS(name, description, input_schema)
    bool operator==(const ToolSpec&) const = default;
};

/// The four counts do not overlap; output includes reasoning.
struct Usage {
    std::int64_t input_tokens = 0;
    std::int64_t cache_read_tokens = 0;
    std::int64_t cache_write_tokens = 0;
    std::int64_t output_tokens = 0;
    /// Absent when the price is unknown.
    std::optional<double> cost_usd;
    SLOP_FIELDS(input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, cost_usd)
};

/// Why a turn stopped short; each kind has its own next step.
enum class ProblemKind {
    Configuration,
    Authentication,
    Billing,
    RateLimit,
    Overloaded,
    ContextOverflow,
    Refusal,
    Network,
    BadRequest,
    Truncated,
    CostCap,
    RoundLimit,
    RepeatedCall,
    Storage,
};
SLOP_ENUM(ProblemKind, "configuration", "authentication", "billing", "rate_limit", "overloaded", "context_overflow",
          "refusal", "network", "bad_request", "truncated", "cost_cap", "round_limit", "repeated_call", "storage")

struct Problem {
    ProblemKind kind = ProblemKind::BadRequest;
    std::string message;
    SLOP_FIELDS(kind, message)
};

enum class OriginKind { Discussion, Worker, Outside };
SLOP_ENUM(OriginKind, "discussion", "worker", "outside")

/// On whose behalf a request is made or an approval is asked.
struct Origin {
    OriginKind kind = OriginKind::Discussion;
    /// For people: a discussion's title, a ticket, a program's name.
    std::string label;
    /// What a grant and the spending cap cover: "discussion:ID", "track:ID", "worker:UID" or "outside:NAME".
    std::string scope;
    /// Groups the changes that are undone together.
    std::optional<std::string> turn;
    std::optional<std::int64_t> discussion;
    std::optional<std::string> track;
    std::optional<std::string> ticket;
    std::optional<int> tier;
    SLOP_FIELDS(kind, label, scope, turn, discussion, track, ticket, tier)
};

} // namespace slop
