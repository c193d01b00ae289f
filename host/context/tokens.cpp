#include "context/tokens.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace slop::context {
namespace {

// The estimate is a sum over pairs of neighbouring bytes, in 64ths of a token. The costs are a least-squares fit to
// o200k counts; docs/context.md gives the texts and the error.
constexpr std::int64_t parts_per_token = 64;

/// Two more classes follow these: the rest of ASCII, and every other byte.
constexpr auto byte_classes =
    std::to_array<std::string_view>({"aeiou", "tnsrlcdhmpy", "bfgwvkxjqz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789",
                                     " ", "\n\r\t", "_.", "([{<", ")]}>", "\"'`", ",;:", "-=*#/~"});
constexpr std::size_t class_count = byte_classes.size() + 2;

/// By the first byte's class, then the second's.
constexpr std::array<std::array<std::uint8_t, class_count>, class_count> class_pair_costs{{
    {8, 4, 4, 36, 68, 20, 101, 15, 29, 32, 9, 24, 40, 44, 28},
    {4, 4, 15, 36, 68, 4, 88, 36, 39, 31, 23, 56, 19, 60, 4},
    {11, 16, 4, 72, 100, 41, 59, 27, 11, 10, 26, 51, 58, 40, 4},
    {14, 4, 11, 10, 65, 8, 85, 8, 30, 68, 66, 69, 64, 42, 4},
    {17, 27, 86, 49, 20, 9, 45, 20, 36, 44, 92, 60, 31, 17, 37},
    {50, 23, 44, 30, 122, 1, 61, 100, 46, 21, 52, 68, 51, 67, 4},
    {32, 36, 35, 83, 70, 27, 19, 57, 29, 6, 31, 32, 29, 25, 23},
    {28, 28, 30, 41, 62, 43, 4, 29, 29, 18, 39, 18, 33, 49, 59},
    {16, 67, 39, 18, 67, 21, 4, 32, 13, 4, 16, 39, 19, 40, 81},
    {36, 32, 30, 38, 63, 22, 66, 10, 10, 4, 13, 24, 34, 41, 34},
    {43, 43, 21, 44, 71, 43, 39, 41, 29, 4, 17, 22, 14, 51, 4},
    {36, 25, 28, 30, 85, 37, 34, 34, 50, 48, 39, 4, 24, 33, 34},
    {17, 80, 57, 117, 87, 4, 4, 53, 34, 59, 27, 27, 7, 41, 43},
    {46, 26, 51, 56, 55, 13, 26, 32, 47, 49, 38, 36, 60, 21, 35},
    {4, 4, 83, 38, 62, 4, 63, 37, 27, 90, 4, 31, 36, 42, 0},
}};

/// What a character adds, by the least first byte of its script in UTF-8.
constexpr auto script_costs = std::to_array<std::pair<unsigned, unsigned>>({
    {0xC2, 42},  // Latin-1
    {0xC4, 68},  // other Latin
    {0xCE, 24},  // Greek
    {0xD0, 16},  // Cyrillic
    {0xD4, 24},  // Hebrew, Arabic
    {0xE0, 24},  // Indic, Thai
    {0xE1, 16},  // Vietnamese and others
    {0xE2, 59},  // punctuation, symbols
    {0xE3, 42},  // kana
    {0xE4, 45},  // Han
    {0xEA, 42},  // Hangul
    {0xEE, 54},  // full-width forms
    {0xF0, 114}, // emoji
});

/// Indexed by two bytes as they lie in memory.
std::vector<std::uint8_t> makePairCosts() {
    std::array<std::size_t, 256> classes{};
    std::fill_n(classes.begin(), 128, class_count - 2);
    std::fill_n(classes.begin() + 128, 128, class_count - 1);
    for (std::size_t index = 0; index < byte_classes.size(); ++index)
        for (const unsigned char byte : byte_classes[index])
            classes[byte] = index;
    std::array<unsigned, 256> scripts{};
    for (const auto& [first, cost] : script_costs)
        std::fill(scripts.begin() + first, scripts.end(), cost);

    std::vector<std::uint8_t> costs(1U << 16U);
    for (std::size_t index = 0; index < costs.size(); ++index) {
        const auto [first, second] = std::bit_cast<std::array<std::uint8_t, 2>>(static_cast<std::uint16_t>(index));
        costs[index] = static_cast<std::uint8_t>(class_pair_costs[classes[first]][classes[second]] + scripts[second]);
    }
    return costs;
}

} // namespace

std::int64_t estimateTokens(std::string_view text) {
    if (text.empty())
        return 0;
    static const std::vector<std::uint8_t> table = makePairCosts();
    const std::uint8_t* costs = table.data();
    const auto cost_at = [costs](const char* bytes) {
        std::uint16_t pair = 0;
        std::memcpy(&pair, bytes, sizeof pair);
        return costs[pair];
    };
    std::int64_t parts = cost_at(std::array{'\n', text.front()}.data());
    const char* at = text.data();
    const char* last = at + text.size() - 1;
    // Four at a time, because not every compiler unrolls it.
    for (; last - at >= 4; at += 4)
        parts += cost_at(at) + cost_at(at + 1) + cost_at(at + 2) + cost_at(at + 3);
    for (; at < last; ++at)
        parts += cost_at(at);
    return (parts + parts_per_token - 1) / parts_per_token;
}

} // namespace slop::context
