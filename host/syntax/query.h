#pragma once

#include "syntax/tree.h"

#include <memory>
#include <span>

namespace re2 {
class RE2;
}

namespace slop::syntax {

/// A compiled query file. It honours #eq?, #any-of?, #match? and their #not- forms, and ignores other predicates.
class Query {
public:
    /// Throws a Failure that names `origin` and the faulty line.
    Query(const TSLanguage* grammar, std::string_view source, const std::string& origin);

    const TSQuery* get() const { return query_.get(); }
    std::string_view captureName(const TSQueryCapture& capture) const { return names_[capture.index]; }
    bool accepts(const TSQueryMatch& match, std::string_view text) const;

private:
    struct Predicate {
        std::uint32_t capture = 0;
        bool negated = false;
        std::vector<std::string_view> values;
        std::shared_ptr<const re2::RE2> pattern;
    };
    void addPredicate(std::uint32_t pattern, std::span<const TSQueryPredicateStep> steps);

    std::unique_ptr<TSQuery, void (*)(TSQuery*)> query_{nullptr, ts_query_delete};
    std::vector<std::string_view> names_;
    std::vector<std::vector<Predicate>> predicates_;
};

/// Runs a query over a text's nodes, for one thread.
class Matcher {
public:
    enum class Reach { Node, Subtree };
    Matcher(const Query& query, std::string_view text, Reach reach);

    /// Calls `each(match)`, which must not use this matcher.
    template <class Each>
    void forEachMatch(TSNode node, Each each) {
        ts_query_cursor_exec(cursor_.get(), query_.get(), node);
        for (TSQueryMatch match; ts_query_cursor_next_match(cursor_.get(), &match);)
            if (query_.accepts(match, text_))
                each(match);
    }

private:
    const Query& query_;
    std::string_view text_;
    std::unique_ptr<TSQueryCursor, void (*)(TSQueryCursor*)> cursor_{ts_query_cursor_new(), ts_query_cursor_delete};
};

inline std::span<const TSQueryCapture> capturesOf(const TSQueryMatch& match) {
    return {match.captures, match.capture_count};
}

} // namespace slop::syntax
