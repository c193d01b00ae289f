#pragma once

#include "common/dialect.h"

namespace providers {

/// The Responses API, used without state: the service stores nothing, and every item goes back with the next request.
class Responses : public Dialect {
    Target target() const override;
    void encode(const Json& message) override;
    void beginReply() override { refusal_.clear(); }
    void readEvent(const Json& event) override;

    void readItem(const Json& item);
    void readEnd(const std::string& type, const Json& response);

    std::string refusal_;
    bool item_has_text_ = false;
};

} // namespace providers
