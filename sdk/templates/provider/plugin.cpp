#include <manual_slop/provider.hpp>

namespace {

using mslop::Json;

// One reply, as text, from a server that speaks Chat Completions. The host does the I/O and adds the key.
class Reply {
public:
    static Json describe() { return {{"label", "PLUGIN_NAME"}, {"base_url", "http://127.0.0.1:8080/v1"}}; }

    Json step(const Json& input) {
        if (!input.contains("task"))
            return read(input.at("response"));
        const Json& task = input.at("task");
        return task.at("kind") == "reply" ? request(task) : Json{{"done", true}};
    }

private:
    static Json request(const Json& task) {
        Json messages = Json::array({{{"role", "system"}, {"content", task.at("system")}}});
        for (const Json& message : task.at("messages")) {
            std::string text;
            for (const Json& part : message.at("parts"))
                if (part.at("type") == "text" || part.at("type") == "tool_result")
                    text += part.at("text").get<std::string>();
            messages.push_back({{"role", message.at("role") == "assistant" ? "assistant" : "user"}, {"content", text}});
        }
        const Json body = {{"model", task.at("model")}, {"stream", true}, {"messages", messages}};
        return {{"request",
                 {{"method", "POST"},
                  {"url", task.at("base_url").get<std::string>() + "/chat/completions"},
                  {"framing", "sse"},
                  {"body", mslop::dump(body)}}}};
    }

    // The host reports an error status, and a stream that ends before `done`, by itself.
    static Json read(const Json& response) {
        Json output = Json::object();
        for (const Json& event : response.at("events")) {
            const std::string data = event.at("data");
            if (data == "[DONE]")
                output["done"] = true;
            else if (const Json text = Json::parse(data).value("/choices/0/delta/content"_json_pointer, Json());
                     text.is_string())
                output["parts"].push_back({{"type", "text"}, {"text", text}});
        }
        return output;
    }
};

} // namespace

MSLOP_PLUGIN(R"({"name": "PLUGIN_NAME", "version": "0.1", "description": "A text-only Chat Completions provider"})",
             mslop::Provider<Reply>)
