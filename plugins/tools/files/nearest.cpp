#include "nearest.h"

#include <algorithm>
#include <bitset>
#include <cctype>
#include <unordered_map>

namespace files {
namespace {

constexpr std::size_t max_nearest_lines = 40;
constexpr std::size_t max_nearest_line_bytes = 300;

std::string withoutSpaces(std::string_view line) {
    std::string dense(line);
    std::erase_if(dense, [](unsigned char letter) { return std::isspace(letter); });
    return dense;
}

/// The letter pairs of a line, hashed into a set.
std::bitset<512> letterPairs(std::string_view line) {
    std::bitset<512> pairs;
    for (std::size_t at = 1; at < line.size(); ++at)
        pairs.set((static_cast<unsigned char>(line[at - 1]) * 37U + static_cast<unsigned char>(line[at])) %
                  pairs.size());
    return pairs;
}

} // namespace

std::string nearestText(const Lines& file, const Lines& wanted) {
    std::unordered_map<std::string, std::size_t> wanted_at;
    std::string longest;
    for (std::size_t line = 1; line <= wanted.count(); ++line) {
        const std::string& dense = wanted_at.emplace(withoutSpaces(wanted.text(line)), line).first->first;
        longest = dense.size() > longest.size() ? dense : longest;
    }
    // Each line of the file votes for the place where `wanted` would start: by its length if `wanted` has it, and by
    // less than one for its likeness to the longest line there.
    const auto longest_pairs = letterPairs(longest);
    std::vector<double> votes(file.count() + 1);
    for (std::size_t line = 1; line <= file.count() && !longest.empty(); ++line) {
        const std::string dense = withoutSpaces(file.text(line));
        const auto vote = [&](std::size_t wanted_line, double weight) {
            double& total = votes[line - std::min(line, wanted_line) + 1];
            total = weight >= 1 ? total + weight : std::max(total, weight);
        };
        if (const auto same = wanted_at.find(dense); same != wanted_at.end())
            vote(same->second, static_cast<double>(dense.size()));
        else if (const auto pairs = letterPairs(dense); pairs.any())
            vote(wanted_at[longest], 0.99 * static_cast<double>((pairs & longest_pairs).count()) /
                                         static_cast<double>((pairs | longest_pairs).count()));
    }
    const auto best = static_cast<std::size_t>(std::ranges::max_element(votes) - votes.begin());
    if (best == 0)
        return {};
    std::string text;
    const std::size_t last = std::min(best + std::min(wanted.count() + 1, max_nearest_lines), file.count());
    for (std::size_t line = std::max<std::size_t>(best - 1, 1); line <= last; ++line)
        text += file.numbered(line, max_nearest_line_bytes);
    return text;
}

} // namespace files
