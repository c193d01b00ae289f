#include "syntax/graph.h"

#include <numeric>
#include <set>
#include <unordered_map>

// PageRank over imports and mentions, in which the walk restarts at the seeds and at what the focus names.
namespace slop::syntax {
namespace {

using Weights = std::vector<double>;
using Links = std::vector<std::map<std::size_t, double>>;

std::vector<std::string_view> definedNames(const IndexedFile& file) {
    if (!file.uses)
        return {};
    std::vector<std::string_view> names = listed(file.uses->top_names);
    std::ranges::copy(listed(file.uses->member_names), std::back_inserter(names));
    return names;
}

struct Definers {
    std::vector<std::size_t> files;
    int mentions = 0;
};

/// A short name, or one that many files define, says little about who depends on whom.
std::unordered_map<WordHash, Definers> tellingNames(std::span<const IndexedFile> files) {
    std::unordered_map<WordHash, Definers> names;
    for (std::size_t index = 0; index < files.size(); ++index)
        for (const std::string_view name : definedNames(files[index]))
            if (name.size() > 3)
                if (auto& known = names[hashWord(name)].files; known.empty() || known.back() != index)
                    known.push_back(index);
    std::erase_if(names, [](const auto& entry) { return entry.second.files.size() > 3; });
    return names;
}

Links linksBetween(std::span<const IndexedFile> files, const ImportGraph& imports) {
    std::unordered_map<WordHash, Definers> names = tellingNames(files);
    std::vector<std::pair<std::size_t, const Definers*>> mentions;
    for (std::size_t from = 0; from < files.size(); ++from)
        for (const WordHash word : files[from].uses ? std::span(files[from].uses->words) : std::span<const WordHash>())
            if (const auto name = names.find(word); name != names.end())
                mentions.emplace_back(from, &name->second), ++name->second.mentions;

    Links links(files.size());
    for (const auto& [from, name] : mentions)
        for (const std::size_t to : name->files)
            if (to != from && files[to].language->family() == files[from].language->family())
                links[from][to] += 1.0 / static_cast<double>(name->files.size() * name->mentions);
    for (std::size_t from = 0; from < files.size(); ++from) {
        for (auto& [to, weight] : links[from])
            weight = std::min(weight, 1.0);
        for (const std::size_t to : imports[from])
            links[from][to] += 1;
    }
    return links;
}

/// Calls `each` with the parts of every word in lower case: parse_args and ParseArgs give "parse" and "arg".
template <class Each>
void forEachTerm(std::string_view text, Each each) {
    const auto isUpper = [](char c) { return c >= 'A' && c <= 'Z'; };
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        const bool gap = at == text.size() || text[at] == '_' || !isWordByte(text[at]);
        if (!gap && !(at > start && isUpper(text[at]) && !isUpper(text[at - 1])))
            continue;
        if (at - start > 2)
            each(workspace::asciiLower(text.substr(start, at - start - (text[at - 1] == 's' && at - start > 3))));
        start = at + gap;
    }
}

/// A term counts for more the fewer files have it, and more in a path than in a symbol.
Weights focusWeights(std::span<const IndexedFile> files, std::string_view focus) {
    std::unordered_map<std::string, std::map<std::size_t, double>> having;
    forEachTerm(focus, [&](const std::string& term) { having[term]; });
    std::set<std::string_view> whole_words;
    forEachWord(focus, wholeOf(focus), [&](Range word) { whole_words.insert(word.in(focus)); });
    for (std::size_t index = 0; index < files.size() && !having.empty(); ++index) {
        const auto note = [&](std::string_view text, double weight) {
            forEachTerm(text, [&](const std::string& term) {
                if (const auto found = having.find(term); found != having.end())
                    found->second[index] = std::max(found->second[index], weight);
            });
        };
        note(files[index].path, 4);
        for (const std::string_view name : definedNames(files[index]))
            note(name, whole_words.contains(name) ? 4 : 1);
    }
    Weights weights(files.size());
    for (const auto& [term, holders] : having)
        for (const auto& [index, weight] : holders)
            weights[index] += weight / static_cast<double>(holders.size());
    return weights;
}

void addShare(Weights& sum, const Weights& part, double share) {
    const double total = std::accumulate(part.begin(), part.end(), 0.0);
    for (std::size_t index = 0; index < sum.size() && total > 0; ++index)
        sum[index] += share * part[index] / total;
}

Weights restartWeights(std::span<const IndexedFile> files, const ImportGraph& imports,
                       std::span<const std::string> seeds, std::string_view focus) {
    const std::set<std::string_view> seed_paths(seeds.begin(), seeds.end());
    const auto isSeed = [&](std::size_t index) { return seed_paths.contains(files[index].path); };
    Weights seeded(files.size());
    Weights importing(files.size());
    for (std::size_t index = 0; index < files.size(); ++index) {
        seeded[index] = isSeed(index);
        importing[index] = std::ranges::any_of(imports[index], isSeed);
    }
    Weights weights(files.size());
    addShare(weights, Weights(files.size(), 1), 0.05);
    addShare(weights, seeded, 1);
    addShare(weights, importing, 0.2);
    addShare(weights, focusWeights(files, focus), 1);
    return weights;
}

} // namespace

std::vector<double> rankFiles(std::span<const IndexedFile> files, const ImportGraph& imports,
                              std::span<const std::string> seeds, std::string_view focus) {
    // Less than the usual 0.85, or what everything leans on would outrank what was asked for.
    constexpr double follow = 0.5;
    struct Step {
        std::size_t from;
        std::size_t to;
        double share;
    };
    std::vector<Step> steps;
    const Links links = linksBetween(files, imports);
    for (std::size_t from = 0; from < links.size(); ++from) {
        double total = 0;
        for (const auto& [to, weight] : links[from])
            total += weight;
        for (const auto& [to, weight] : links[from])
            steps.push_back({from, to, follow * weight / std::max(total, 1.0)});
    }
    const Weights restart = restartWeights(files, imports, seeds, focus);
    Weights scores = restart;
    for (int round = 0; round < 12; ++round) {
        Weights next = restart;
        for (const Step& step : steps)
            next[step.to] += step.share * scores[step.from];
        scores = std::move(next);
    }
    return scores;
}

} // namespace slop::syntax
