#pragma once

#include "protocol/conversation.h"
#include "protocol/settings.h"

namespace slop::agent {

struct ModelFacts {
    std::optional<std::int64_t> context_window;
    std::optional<std::int64_t> max_output_tokens;
    std::optional<Price> price;
    /// A request with more input tokens than this costs `long_price` throughout.
    std::optional<std::int64_t> long_above;
    std::optional<Price> long_price;
    SLOP_FIELDS(context_window, max_output_tokens, price, long_above, long_price)
};

/// The shipped facts, by plugin and model id.
struct PriceTable {
    std::string source;
    std::string date;
    std::map<std::string, std::map<std::string, ModelFacts>> plugins;
    SLOP_FIELDS(source, date, plugins)
};

/// Read on first use. Empty if the file cannot be read, so that every price is unknown.
const PriceTable& shippedPrices();

std::int64_t inputTokens(const Usage& usage);
/// Cached tokens with no price of their own cost as much as input.
std::optional<double> costOf(const Usage& usage, const ModelFacts& facts);

} // namespace slop::agent
