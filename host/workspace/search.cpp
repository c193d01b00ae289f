#include "workspace/search.h"

#include "platform/pool.h"
#include "workspace/glob.h"
#include "workspace/text.h"

#include <algorithm>
#include <cctype>
#include <re2/re2.h>
#include <utility>

namespace slop::workspace {
namespace {

constexpr std::size_t no_match = std::string_view::npos;
constexpr std::size_t max_hit_bytes = 240;
constexpr std::size_t files_per_search_task = 16;

/// The longest plain text that every match holds; empty where that is not obvious.
std::string requiredLiteral(std::string_view pattern) {
    std::string best;
    std::string run;
    const auto end_run = [&] {
        best = std::max(best, std::exchange(run, {}), [](auto& a, auto& b) { return a.size() < b.size(); });
    };
    int depth = 0;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const std::string_view rest = pattern.substr(at);
        const auto letter = static_cast<unsigned char>(rest[0]);
        const auto next = static_cast<unsigned char>(rest.size() > 1 ? rest[1] : 0);
        if ((letter == '|' && depth == 0) || (rest.starts_with("(?") && !rest.starts_with("(?:")) ||
            rest.starts_with("[:") ||
            (letter == '\\' && std::isalnum(next) &&
             std::string_view("bBdDsSwW").find(static_cast<char>(next)) == no_match))
            return {};
        if (letter == '*' || letter == '?' || letter == '{') {
            run.resize(run.empty() ? 0 : run.size() - 1);
            at = letter == '{' ? std::min(pattern.find_first_not_of("0123456789,}", at + 1), pattern.size()) - 1 : at;
        } else if (letter == '[') {
            for (at += rest.starts_with("[]")    ? 2
                       : rest.starts_with("[^]") ? 3
                                                 : 1;
                 at < pattern.size() && pattern[at] != ']'; ++at)
                if (pattern[at] == '\\' || pattern[at] == '[')
                    return {};
        } else if (letter == '(' || letter == ')') {
            depth += letter == '(' ? 1 : -1;
        } else if (letter == '\\' && (++at, depth == 0 && std::ispunct(next))) {
            run += static_cast<char>(next);
            continue;
        } else if (depth == 0 && letter < 0x80 && std::string_view("\\.+^$").find(rest[0]) == no_match) {
            run += rest[0];
            continue;
        }
        end_run();
    }
    end_run();
    return best;
}

/// Finds matches with the expression alone, or first looks for its plain part, which is many times quicker.
class LineMatcher {
public:
    explicit LineMatcher(const std::string& pattern) : regex_("(?m)" + pattern, regexOptions()) {
        if (!regex_.ok())
            throw Failure(ErrorCode::Invalid, "The pattern is not a valid RE2 expression (" +
                                                  RE2(pattern, regexOptions()).error() +
                                                  "). Put a backslash before ( [ { * + ? to match them as they are.");
        literal_ = requiredLiteral(pattern);
        // Bytes of source code, commonest first; any other counts as rarer.
        constexpr std::string_view common = " etsranoil_dcfpu,m.()'h=gb\"0:y1x-vw#2k";
        const auto rarest = std::ranges::max_element(literal_, {}, [&](char letter) { return common.find(letter); });
        rare_at_ = static_cast<std::size_t>(rarest - literal_.begin());
        if (literal_.size() < 3 && !literal_.empty() && common.find(*rarest) != no_match)
            literal_.clear();
    }

    /// The offset of the first match at or after `from`, which is the start of a line.
    std::size_t find(std::string_view text, std::size_t from) const {
        if (literal_.empty())
            return match(text, from, text.size());
        for (std::size_t at = from + rare_at_; (at = text.find(literal_[rare_at_], at)) != no_match; ++at) {
            if (!text.substr(at - rare_at_).starts_with(literal_))
                continue;
            const std::size_t end = std::min(text.find('\n', at), text.size());
            if (const std::size_t found = match(text, std::min(text.rfind('\n', at) + 1, end), end); found != no_match)
                return found;
            at = end;
        }
        return no_match;
    }

private:
    static RE2::Options regexOptions() {
        RE2::Options options(RE2::Quiet);
        options.set_never_nl(true);
        options.set_never_capture(true);
        return options;
    }

    std::size_t match(std::string_view text, std::size_t from, std::size_t to) const {
        re2::StringPiece found;
        return regex_.Match({text.data(), text.size()}, from, to, RE2::UNANCHORED, &found, 1)
                   ? static_cast<std::size_t>(found.data() - text.data())
                   : no_match;
    }

    RE2 regex_;
    std::string literal_;
    std::size_t rare_at_ = 0;
};

std::string excerptAround(std::string_view line, std::size_t column) {
    const std::size_t start =
        line.size() > max_hit_bytes && column > max_hit_bytes / 2 ? column - max_hit_bytes / 2 : 0;
    return decodeText((start > 0 ? "…" : "") + shortened(line.substr(start), max_hit_bytes));
}

/// So that `^` and `$` mean the same in a file with a byte order mark or CRLF.
void normaliseForSearch(std::string& text) {
    if (isWide(text) || text.starts_with(utf8_bom))
        text = decodeText(text);
    if (text.find('\r') != no_match)
        std::erase(text, '\r');
}

std::vector<SearchHit> hitsIn(const std::string& path, std::string_view text, const LineMatcher& matcher,
                              std::size_t limit) {
    std::vector<SearchHit> hits;
    int line = 1;
    for (std::size_t from = 0; from < text.size() && hits.size() < limit; ++line) {
        const std::size_t at = matcher.find(text, from);
        const std::size_t start = at == from ? from : text.rfind('\n', at - 1) + 1;
        if (at == no_match || start == text.size())
            break;
        line += lineAt(text.substr(from), start - from) - 1;
        const std::size_t end = std::min(text.find('\n', at), text.size());
        hits.push_back({path, line, excerptAround(text.substr(start, end - start), at - start)});
        from = end + 1;
    }
    return hits;
}

void searchFile(const Workspace& workspace, const std::string& path, const LineMatcher& matcher, std::size_t limit,
                std::string& buffer, SearchResult& result) {
    constexpr std::size_t sniffed_bytes = 1024;
    if (platform::readRegularFile(workspace.absolute(path), max_file_bytes, buffer)) {
        if (const Result<std::string> again = workspace.readResolved(path); !again)
            result.skipped.push_back({path, again.error().message});
        return;
    }
    if (encodingOf(std::string_view(buffer).substr(0, sniffed_bytes)) == Encoding::Binary)
        return;
    normaliseForSearch(buffer);
    std::vector<SearchHit> hits = hitsIn(path, buffer, matcher, limit);
    if (!hits.empty() && encodingOf(buffer) != Encoding::Binary && workspace.screen(path, buffer))
        std::ranges::move(hits, std::back_inserter(result.hits));
}

} // namespace

Result<SearchResult> search(const Workspace& workspace, const SearchQuery& query, const std::atomic<bool>* cancelled) {
    return attempt([&] {
        const LineMatcher matcher(query.pattern);
        GlobMatches chosen = *expandGlob(workspace, query.glob, {true, platform::Stamps::No, cancelled});
        if (chosen.files.empty() && chosen.skipped.empty() && !query.glob.empty())
            throw Failure(ErrorCode::NotFound, "No file matches " + query.glob + ".");
        // Tasks start in order and each runs to its end, so stopping early still gives the first hits.
        std::vector<SearchResult> parts(chosen.files.size() / files_per_search_task + 1);
        std::atomic<std::size_t> found = 0;
        platform::parallelFor(parts.size(), [&](std::size_t part) {
            if (cancelled && *cancelled)
                throw Failure(ErrorCode::Conflict, "The search was cancelled.");
            if (found > query.limit)
                return;
            std::string buffer;
            const std::size_t end = std::min((part + 1) * files_per_search_task, chosen.files.size());
            for (std::size_t at = part * files_per_search_task; at < end; ++at)
                searchFile(workspace, chosen.files[at].path, matcher, query.limit + 1, buffer, parts[part]);
            found += parts[part].hits.size();
        });
        SearchResult result{.more = found > query.limit, .skipped = std::move(chosen.skipped)};
        for (SearchResult& part : parts) {
            std::ranges::move(part.hits, std::back_inserter(result.hits));
            std::ranges::move(part.skipped, std::back_inserter(result.skipped));
        }
        result.hits.resize(std::min(result.hits.size(), query.limit));
        return result;
    });
}

} // namespace slop::workspace
