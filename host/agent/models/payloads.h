#pragma once

#include "platform/sse.h"
#include "protocol/conversation.h"
#include "protocol/models.h"

// What the host and a provider plugin say to each other. sdk/schemas/provider-*.json are these types' schemas, and
// docs/provider-protocol.md explains them.
namespace slop::agent::payload {

struct Preset {
    std::optional<std::string> label;
    std::optional<std::string> base_url;
    std::vector<std::string> key_variables;
    std::optional<std::string> default_model;
    bool free = false;
    bool reports_cost = false;
    SLOP_FIELDS(label, base_url, key_variables, default_model, free, reports_cost)
};

/// The plugin's own preset goes by the plugin's name.
struct Description : Preset {
    std::optional<std::string> key_header;
    std::optional<std::string> key_prefix;
    std::map<std::string, Preset> presets;
    std::vector<std::string> efforts;
    Json options_schema;
    bool continues = false;
    std::optional<std::string> recording_option;
    SLOP_FIELDS(label, base_url, key_variables, default_model, free, reports_cost, key_header, key_prefix, presets,
                efforts, options_schema, continues, recording_option)
};

enum class TaskKind { Reply, ListModels };
SLOP_ENUM(TaskKind, "reply", "list_models")

struct Task {
    TaskKind kind = TaskKind::Reply;
    std::string base_url;
    Json options;
    std::string model;
    std::optional<std::string> effort;
    std::optional<std::int64_t> max_output_tokens;
    std::optional<std::int64_t> context_window;
    std::string system;
    std::vector<ToolSpec> tools;
    std::vector<Message> messages;
    std::optional<std::string> recording;
    SLOP_FIELDS(kind, base_url, options, model, effort, max_output_tokens, context_window, system, tools, messages,
                recording)
};

struct Response {
    int status = 0;
    std::vector<platform::StreamEvent> events;
    bool ended = false;
    std::optional<std::string> body;
    SLOP_FIELDS(status, events, ended, body)
};

/// Has one member, or none after a wait.
struct Input {
    std::optional<Task> task;
    std::optional<std::vector<Message>> more;
    std::optional<Response> response;
    SLOP_FIELDS(task, more, response)
};

struct Request {
    std::string method;
    std::string url;
    std::map<std::string, std::string> headers;
    std::optional<std::string> body;
    std::optional<std::int64_t> keep;
    std::optional<platform::Framing> framing;
    SLOP_FIELDS(method, url, headers, body, keep, framing)
};

struct Fault {
    std::string message;
    std::optional<ProblemKind> kind;
    std::optional<int> status;
    std::optional<bool> retry;
    std::optional<std::int64_t> retry_after_ms;
    SLOP_FIELDS(message, kind, status, retry, retry_after_ms)
};

struct Output {
    std::vector<Part> parts;
    std::optional<Usage> usage;
    std::vector<ModelInfo> models;
    bool may_truncate = false;
    std::optional<std::int64_t> context_window;
    std::optional<Request> request;
    std::optional<int> wait_ms;
    std::optional<Fault> error;
    bool done = false;
    SLOP_FIELDS(parts, usage, models, may_truncate, context_window, request, wait_ms, error, done)
};

} // namespace slop::agent::payload
