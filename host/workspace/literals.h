#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace slop::workspace {

/// Plain text, looked for by its rarest byte.
class Literal {
public:
    explicit Literal(std::string text);
    bool occursIn(std::string_view text) const;

private:
    std::string text_;
    std::size_t rare_at_ = 0;
};

/// Texts of which every match of a valid RE2 expression holds at least one; empty where that is not obvious.
std::vector<Literal> requiredLiterals(std::string_view pattern);

} // namespace slop::workspace
