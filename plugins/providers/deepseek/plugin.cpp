#include "common/chat.h"

namespace providers {
namespace {

const char* const description = R"({
    "label": "DeepSeek",
    "base_url": "https://api.deepseek.com",
    "key_variables": ["DEEPSEEK_API_KEY"],
    "default_model": "deepseek-flash",
    "efforts": ["none", "low", "high", "max"]
})";

class DeepSeek : public Chat {
    Target target() const override {
        Target chat = Chat::target();
        if (effort() == "none") {
            chat.settings.erase("reasoning_effort");
            chat.settings["thinking"] = {{"type", "disabled"}};
        }
        return chat;
    }

    /// The service refuses an assistant message without the field, even one that another model wrote.
    Json assistantMessage(const Json& message) const override {
        Json encoded = Chat::assistantMessage(message);
        encoded["reasoning_content"] = joined(message, "reasoning");
        return encoded;
    }
};

using DeepSeekProvider = mslop::Provider<DialectExchange<description, always<DeepSeek>>>;

} // namespace
} // namespace providers

MSLOP_PLUGIN(R"({"name": "deepseek", "version": "1", "description": "DeepSeek models"})", providers::DeepSeekProvider)
