#include "agent/models/prices.h"

#include "platform/paths.h"
#include "protocol/json.h"

#include <QFile>

namespace slop::agent {

const PriceTable& shippedPrices() {
    static const PriceTable table = [] {
        QFile file(platform::toQString(platform::shareDir() / "providers" / "models.json"));
        const auto read = fromJsonText<PriceTable>(file.open(QFile::ReadOnly) ? file.readAll().toStdString() : "");
        return read ? *read : PriceTable{};
    }();
    return table;
}

std::int64_t inputTokens(const Usage& usage) {
    return usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens;
}

std::optional<double> costOf(const Usage& usage, const ModelFacts& facts) {
    const bool is_long = facts.long_above && inputTokens(usage) > *facts.long_above;
    const std::optional<Price>& price = is_long ? facts.long_price : facts.price;
    if (!price)
        return std::nullopt;
    const auto cost = [](std::int64_t tokens, double per_million) { return static_cast<double>(tokens) * per_million; };
    return (cost(usage.input_tokens, price->input) + cost(usage.output_tokens, price->output) +
            cost(usage.cache_read_tokens, price->cache_read.value_or(price->input)) +
            cost(usage.cache_write_tokens, price->cache_write.value_or(price->input))) /
           1e6;
}

} // namespace slop::agent
