// How the scripted model reads a request in each dialect, and what it refuses.
#include "protocol/json.h"
#include "support/model_server.h"

namespace slop::test {
namespace {

void demand(bool holds, const char* otherwise) {
    if (!holds)
        throw Failure(ErrorCode::Invalid, otherwise);
}

Json memberOf(const Json& object, const char* key) {
    return object.value(key, Json());
}

/// The text of a string, or of a list of blocks.
std::string flatText(const Json& content) {
    if (content.is_string())
        return content;
    std::string text;
    for (const Json& block : content)
        text += block.value("text", "");
    return text;
}

/// Checks that every call is answered, in order, before anything else is said.
class Pairing {
public:
    explicit Pairing(ModelQuestion& question) : question_(question) {}
    void call(const std::string& id) { owed_.push_back(id); }
    void result(const std::string& id, const std::string& text) {
        demand(!owed_.empty() && owed_.front() == id, "A tool result answers no call.");
        owed_.erase(owed_.begin());
        question_.results.push_back(text);
        model_spoke_last_ = false;
    }
    void user(const std::string& text) {
        demand(owed_.empty(), "A tool call has no result.");
        question_.user_texts.push_back(text);
        model_spoke_last_ = false;
    }
    /// Once for each message, or for each item where a message is made of several.
    void model() {
        if (std::exchange(model_spoke_last_, true))
            return;
        demand(owed_.empty(), "A tool call has no result.");
        demand(!question_.user_texts.empty(), "The history starts with the model.");
        ++question_.step;
    }
    void end() const { demand(owed_.empty() && !model_spoke_last_, "The history ends with the model's message."); }

private:
    ModelQuestion& question_;
    std::vector<std::string> owed_;
    bool model_spoke_last_ = false;
};

void readChatRequest(ModelQuestion& question, Pairing& pairing, bool needs_reasoning) {
    for (const Json& tool : memberOf(question.body, "tools"))
        question.tools.push_back(tool.at("function").at("name"));
    for (const Json& message : question.body.at("messages")) {
        const std::string text = flatText(memberOf(message, "content"));
        if (message.at("role") == "system")
            question.system = text;
        else if (message.at("role") == "user")
            pairing.user(text);
        else if (message.at("role") == "tool")
            pairing.result(message.at("tool_call_id"), text);
        else
            pairing.model(), demand(!needs_reasoning || message.contains("reasoning_content"), "No reasoning_content.");
        for (const Json& call : memberOf(message, "tool_calls"))
            pairing.call(call.at("id"));
    }
}

void readAnthropicRequest(ModelQuestion& question, Pairing& pairing) {
    const Json& messages = question.body.at("messages");
    demand(question.body.contains("max_tokens"), "No max_tokens.");
    question.system = flatText(memberOf(question.body, "system"));
    for (const Json& tool : memberOf(question.body, "tools"))
        question.tools.push_back(tool.at("name"));
    for (std::size_t index = 0; index < messages.size(); ++index) {
        const Json& blocks = messages[index].at("content");
        if (messages[index].at("role") == "assistant")
            pairing.model();
        else if (blocks.at(0).at("type") != "tool_result")
            pairing.user(flatText(blocks));
        for (const Json& block : blocks) {
            demand(block.value("text", "any") != "", "An empty text block.");
            if (block.at("type") == "tool_use")
                demand(block.at("input").is_object(), "A call's input is no object."), pairing.call(block.at("id"));
            else if (block.at("type") == "tool_result")
                pairing.result(block.at("tool_use_id"), flatText(memberOf(block, "content")));
            else if (block.at("type") == "thinking")
                demand(block.at("signature") == prefixSignature(question.body, index), "A signed prefix changed.");
        }
    }
}

void readResponsesRequest(ModelQuestion& question, Pairing& pairing) {
    demand(question.body.at("store") == false, "The service would keep the request.");
    question.system = question.body.value("instructions", "");
    for (const Json& tool : memberOf(question.body, "tools"))
        question.tools.push_back(tool.at("name"));
    for (const Json& item : question.body.at("input")) {
        const std::string type = item.value("type", "message");
        if (type == "function_call_output")
            pairing.result(item.at("call_id"), item.at("output"));
        else if (item.value("role", "") == "user")
            pairing.user(flatText(item.at("content")));
        else
            pairing.model();
        if (type == "function_call")
            pairing.call(item.at("call_id"));
        demand(type != "reasoning" || item.at("encrypted_content") == "sealed", "Reasoning lost its content.");
    }
}

void readGeminiRequest(ModelQuestion& question, Pairing& pairing) {
    if (question.body.contains("systemInstruction"))
        question.system = flatText(question.body["systemInstruction"].at("parts"));
    for (const Json& tool : memberOf(question.body, "tools"))
        for (const Json& function : tool.at("functionDeclarations"))
            question.tools.push_back(function.at("name"));
    for (const Json& content : question.body.at("contents")) {
        const Json& parts = content.at("parts");
        if (content.at("role") == "model")
            pairing.model();
        else if (!parts.at(0).contains("functionResponse"))
            pairing.user(flatText(parts));
        bool is_signed = false;
        for (const Json& part : parts) {
            if (part.contains("functionCall")) {
                demand(std::exchange(is_signed, true) || part.contains("thoughtSignature"),
                       "A first call is unsigned.");
                pairing.call(part["functionCall"].at("name"));
            } else if (part.contains("functionResponse")) {
                pairing.result(part["functionResponse"].at("name"), part["functionResponse"].at("response").front());
            }
        }
    }
}

} // namespace

ModelQuestion readQuestion(Dialect dialect, const std::string& raw) {
    ModelQuestion question{raw, *parseJson(raw)};
    Pairing pairing(question);
    if (dialect == Dialect::Anthropic)
        readAnthropicRequest(question, pairing);
    else if (dialect == Dialect::Responses)
        readResponsesRequest(question, pairing);
    else if (dialect == Dialect::Gemini)
        readGeminiRequest(question, pairing);
    else
        readChatRequest(question, pairing, dialect == Dialect::DeepSeek);
    pairing.end();
    return question;
}

std::string prefixSignature(const Json& body, std::size_t messages) {
    std::size_t hash = std::hash<Json>()({memberOf(body, "system"), memberOf(body, "tools")});
    for (std::size_t index = 0; index < messages; ++index)
        hash = hash * 31 + std::hash<Json>()(body.at("messages").at(index));
    return std::to_string(hash);
}

} // namespace slop::test
