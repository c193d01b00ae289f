#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <string>

namespace slop::context {

/// How each model's own token counts compare with estimateTokens(). Use it on the event loop.
class Calibration {
public:
    /// `estimated` is the plain estimate of a whole request; `actual` is its reported input, cached tokens included.
    void observe(const std::string& model, std::int64_t estimated, std::int64_t actual) {
        // No tokenizer is this far from o200k: such a report counts something else.
        constexpr std::int64_t furthest = 3;
        if (estimated <= 0 || actual < estimated / furthest || actual / furthest > estimated || actual <= 0)
            return;
        const double ratio = static_cast<double>(actual) / static_cast<double>(estimated);
        double& factor = factors_.try_emplace(model, ratio).first->second;
        factor = (factor + ratio) / 2;
    }

    /// An estimate in this model's tokens.
    std::int64_t scaled(const std::string& model, std::int64_t estimated) const {
        const auto found = factors_.find(model);
        return found == factors_.end() ? estimated : std::llround(static_cast<double>(estimated) * found->second);
    }

    const std::map<std::string, double>& factors() const { return factors_; }

private:
    std::map<std::string, double> factors_;
};

} // namespace slop::context
