// Ollama's own chat API. Unlike its OpenAI-compatible one, it can set the size of the context.
#include <manual_slop/provider.hpp>

namespace {

using mslop::Json;

constexpr int default_context_tokens = 32768;

void addMessages(const Json& message, Json& messages) {
    Json joined = {{"role", message.at("role")}, {"content", ""}};
    for (const Json& part : message.at("parts")) {
        const std::string type = part.at("type");
        const std::string text = part.at("text");
        if (type == "text")
            joined["content"].get_ref<std::string&>() += text;
        else if (type == "reasoning")
            joined["thinking"] = text;
        else if (type == "image")
            joined["images"].push_back(text);
        else if (type == "tool_call")
            joined["tool_calls"].push_back(
                {{"function", {{"name", part.at("name")}, {"arguments", Json::parse(text)}}}});
        else
            messages.push_back({{"role", "tool"}, {"tool_name", part.at("name")}, {"content", text}});
    }
    if (message.at("role") != "tool")
        messages.push_back(joined);
}

Json chatRequest(const Json& task) {
    Json body = {{"model", task.at("model")},
                 {"options", {{"num_ctx", task.value("context_window", default_context_tokens)}}},
                 {"messages", Json::array({{{"role", "system"}, {"content", task.at("system")}}})}};
    if (task.contains("effort"))
        body["think"] = task.at("effort") != "none";
    for (const Json& tool : task.at("tools"))
        body["tools"].push_back({{"type", "function"},
                                 {"function",
                                  {{"name", tool.at("name")},
                                   {"description", tool.at("description")},
                                   {"parameters", tool.at("input_schema")}}}});
    for (const Json& message : task.at("messages"))
        addMessages(message, body["messages"]);
    return {{"method", "POST"},
            {"url", task.at("base_url").get<std::string>() + "/api/chat"},
            {"framing", "ndjson"},
            {"body", mslop::dump(body)}};
}

void readChunk(const Json& chunk, Json& output) {
    const Json message = chunk.value("message", Json::object());
    for (const auto& [field, type] : {std::pair{"thinking", "reasoning"}, std::pair{"content", "text"}})
        if (!message.value(field, "").empty())
            output["parts"].push_back({{"type", type}, {"text", message.at(field)}});
    // Ollama gives calls no ids; the host makes them.
    for (const Json& call : message.value("tool_calls", Json::array()))
        output["parts"].push_back({{"type", "tool_call"},
                                   {"name", call.at("function").at("name")},
                                   {"text", mslop::dump(call.at("function").at("arguments"))}});
    if (chunk.contains("error"))
        output["error"] = {{"message", chunk.at("error")}, {"kind", "bad_request"}};
    if (!chunk.value("done", false))
        return;
    output["usage"] = {{"input_tokens", chunk.value("prompt_eval_count", 0)},
                       {"cache_read_tokens", 0},
                       {"cache_write_tokens", 0},
                       {"output_tokens", chunk.value("eval_count", 0)}};
    if (chunk.value("done_reason", "") == "length")
        output["error"] = {{"message", "The reply filled the context."}, {"kind", "truncated"}};
    else
        output["done"] = true;
}

class Ollama {
public:
    static Json describe() {
        return {{"label", "Ollama (native)"}, {"base_url", "http://127.0.0.1:11434"}, {"free", true}};
    }

    Json step(const Json& input) {
        if (input.contains("task")) {
            const Json& task = input.at("task");
            lists_models_ = task.at("kind") == "list_models";
            const Json tags = {{"method", "GET"}, {"url", task.at("base_url").get<std::string>() + "/api/tags"}};
            return {{"request", lists_models_ ? tags : chatRequest(task)}};
        }
        const Json& response = input.at("response");
        Json output = Json::object();
        for (const Json& event : response.at("events"))
            readChunk(Json::parse(event.at("data").get<std::string>()), output);
        if (lists_models_ && response.at("ended") == true && response.at("status") == 200) {
            for (const Json& model : Json::parse(response.value("body", "{}")).value("models", Json::array()))
                output["models"].push_back({{"id", model.at("name")}});
            output["done"] = true;
        }
        return output;
    }

private:
    bool lists_models_ = false;
};

} // namespace

MSLOP_PLUGIN(R"({"name": "ollama-native", "version": "1", "description": "Ollama, with the context size set"})",
             mslop::Provider<Ollama>)
