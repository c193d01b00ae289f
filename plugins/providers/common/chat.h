#pragma once

#include "common/dialect.h"

#include <vector>

namespace providers {

/// Chat Completions, with the variations of the servers that imitate it.
class Chat : public Dialect {
protected:
    Target target() const override;
    void encodeStart() override;
    void encode(const Json& message) override;
    void beginReply() override { reply_ = {}; }
    void readEvent(const Json& chunk) override;
    void endStream() override;
    void readAnswer(const Json& loaded_models) override;

    virtual Json assistantMessage(const Json& message) const;

private:
    struct Call {
        Json index;
        std::string id;
        std::string name;
        std::string arguments;
        Json extra_content;
    };
    struct Reply {
        std::vector<Call> calls;
        std::string finish_reason;
        std::string refusal;
        /// Reasoning goes back under the name by which it came.
        std::string reasoning_field;
        Json reasoning_details;
        bool from_ollama = false;
    };

    void readDelta(const Json& delta);
    void readCallPiece(const Json& piece);
    void readReasoningDetail(const Json& detail);
    void readUsage(const Json& usage);

    Reply reply_;
};

/// Whether the task goes to OpenAI's own service.
bool goesToOpenAi(const Json& task);

} // namespace providers
