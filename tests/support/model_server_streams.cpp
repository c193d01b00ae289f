// How the scripted model streams a reply in each dialect.
#include "protocol/json.h"
#include "support/model_server.h"

namespace slop::test {
namespace {

using Stream = std::pair<std::string, std::string>;

constexpr auto scripted_thought = "Considering.";

std::string dataEvent(const Json& data) {
    return "data: " + dumpJson(data) + "\n\n";
}

std::string typedEvent(const std::string& type, Json data = Json::object()) {
    data["type"] = type;
    return "event: " + type + "\n" + dataEvent(data);
}

/// Cut between two characters.
std::vector<std::string> halvesOf(const std::string& text) {
    std::size_t middle = text.size() / 2;
    while (middle > 0 && (text[middle] & 0xC0) == 0x80)
        --middle;
    std::vector<std::string> halves{text.substr(0, middle), text.substr(middle)};
    std::erase(halves, "");
    return halves;
}

std::string argumentsOf(const ModelCall& call) {
    return call.arguments.is_string() ? call.arguments.get<std::string>() : dumpJson(call.arguments);
}

std::string callIdOf(const ModelQuestion& question, std::size_t index) {
    return "call_" + std::to_string(question.step) + "_" + std::to_string(index);
}

Stream chatStream(const ModelQuestion& question, const ModelAnswer& answer, bool reasons) {
    const auto chunk = [](Json delta, Json finish = {}) {
        return dataEvent(
            {{"choices", Json::array({{{"delta", std::move(delta)}, {"finish_reason", std::move(finish)}}})}});
    };
    std::string content = ": keep-alive\n\n" + (reasons ? chunk({{"reasoning_content", scripted_thought}}) : "");
    for (const std::string& half : halvesOf(answer.text))
        content += chunk({{"content", half}});
    for (std::size_t index = 0; index < answer.calls.size(); ++index) {
        const Json opening = {
            {"index", index}, {"id", callIdOf(question, index)}, {"function", {{"name", answer.calls[index].name}}}};
        content += chunk({{"tool_calls", Json::array({opening})}});
        for (const std::string& half : halvesOf(argumentsOf(answer.calls[index])))
            content += chunk({{"tool_calls", Json::array({{{"index", index}, {"function", {{"arguments", half}}}}})}});
    }
    Json usage = {{"prompt_tokens", 1000}, {"completion_tokens", 50}};
    (reasons ? usage["prompt_cache_hit_tokens"] : usage["prompt_tokens_details"]["cached_tokens"]) = 900;
    const char* finish = answer.truncated ? "length" : answer.calls.empty() ? "stop" : "tool_calls";
    return {content, chunk(Json::object(), finish) + dataEvent({{"choices", Json::array()}, {"usage", usage}}) +
                         "data: [DONE]\n\n"};
}

Stream anthropicStream(const ModelQuestion& question, const ModelAnswer& answer) {
    const Json usage = {{"input_tokens", 100}, {"cache_read_input_tokens", 900}, {"output_tokens", 1}};
    std::string content = typedEvent("message_start", {{"message", {{"usage", usage}}}}) + typedEvent("ping");
    int index = 0;
    const auto block = [&](const Json& start, const std::string& type, const char* key, const std::string& text) {
        const auto delta = [&](Json value) {
            content += typedEvent("content_block_delta", {{"index", index}, {"delta", value}});
        };
        content += typedEvent("content_block_start", {{"index", index}, {"content_block", start}});
        for (const std::string& half : halvesOf(text))
            delta({{"type", type + "_delta"}, {key, half}});
        if (type == "thinking")
            delta({{"type", "signature_delta"},
                   {"signature", prefixSignature(question.body, question.body.at("messages").size())}});
        content += typedEvent("content_block_stop", {{"index", index++}});
    };
    block({{"type", "thinking"}}, "thinking", "thinking", scripted_thought);
    if (!answer.text.empty())
        block({{"type", "text"}, {"text", ""}}, "text", "text", answer.text);
    for (std::size_t at = 0; at < answer.calls.size(); ++at)
        block({{"type", "tool_use"},
               {"id", callIdOf(question, at)},
               {"name", answer.calls[at].name},
               {"input", Json::object()}},
              "input_json", "partial_json", argumentsOf(answer.calls[at]));
    const char* stop = answer.truncated ? "max_tokens" : answer.calls.empty() ? "end_turn" : "tool_use";
    return {content, typedEvent("message_delta", {{"delta", {{"stop_reason", stop}}},
                                                  {"usage", {{"input_tokens", nullptr}, {"output_tokens", 50}}}}) +
                         typedEvent("message_stop")};
}

Stream responsesStream(const ModelQuestion& question, const ModelAnswer& answer) {
    std::string content = typedEvent("response.created");
    const auto item = [&](const Json& whole, const std::string& delta_type, const std::string& text) {
        content += typedEvent("response.output_item.added",
                              {{"item", {{"type", whole.at("type")}, {"encrypted_content", "sea"}}}});
        for (const std::string& half : halvesOf(text))
            content += typedEvent("response." + delta_type + ".delta", {{"delta", half}});
        content += typedEvent("response.output_item.done", {{"item", whole}});
    };
    item({{"type", "reasoning"}, {"id", "rs_1"}, {"summary", Json::array()}, {"encrypted_content", "sealed"}},
         "reasoning_summary_text", scripted_thought);
    if (!answer.text.empty())
        item({{"type", "message"}, {"id", "msg_1"}, {"phase", "commentary"}}, "output_text", answer.text);
    for (std::size_t at = 0; at < answer.calls.size(); ++at) {
        const std::string arguments = argumentsOf(answer.calls[at]);
        item({{"type", "function_call"},
              {"id", "fc_1"},
              {"call_id", callIdOf(question, at)},
              {"name", answer.calls[at].name},
              {"arguments", arguments}},
             "function_call_arguments", arguments);
    }
    Json response = {
        {"usage", {{"input_tokens", 1000}, {"input_tokens_details", {{"cached_tokens", 900}}}, {"output_tokens", 50}}}};
    if (answer.truncated)
        response["incomplete_details"]["reason"] = "max_output_tokens";
    return {content,
            typedEvent(answer.truncated ? "response.incomplete" : "response.completed", {{"response", response}})};
}

Stream geminiStream(const ModelAnswer& answer) {
    const auto chunk = [](Json part) {
        Json whole;
        whole["candidates"][0]["content"]["parts"][0] = std::move(part);
        return whole;
    };
    std::string content = dataEvent(chunk({{"text", scripted_thought}, {"thought", true}}));
    for (const std::string& half : halvesOf(answer.text))
        content += dataEvent(chunk({{"text", half}}));
    for (const ModelCall& call : answer.calls) {
        Json part = {{"functionCall", {{"name", call.name}, {"args", call.arguments}}}};
        if (&call == &answer.calls.front())
            part["thoughtSignature"] = "c2lnbmVk";
        content += dataEvent(chunk(part));
    }
    Json last = chunk(answer.calls.empty() ? Json{{"text", ""}, {"thoughtSignature", "c2lnbmVk"}} : Json{{"text", ""}});
    last["candidates"][0]["finishReason"] = answer.truncated ? "MAX_TOKENS" : "STOP";
    last["usageMetadata"] = {{"promptTokenCount", 1000},
                             {"cachedContentTokenCount", 900},
                             {"candidatesTokenCount", 30},
                             {"thoughtsTokenCount", 20}};
    return {content, dataEvent(last)};
}

} // namespace

Stream writeAnswer(Dialect dialect, const ModelQuestion& question, const ModelAnswer& answer) {
    switch (dialect) {
    case Dialect::Anthropic:
        return anthropicStream(question, answer);
    case Dialect::Responses:
        return responsesStream(question, answer);
    case Dialect::Gemini:
        return geminiStream(answer);
    default:
        return chatStream(question, answer, dialect == Dialect::DeepSeek);
    }
}

} // namespace slop::test
