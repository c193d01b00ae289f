#pragma once

#include "syntax/query.h"

namespace slop::syntax {

/// What the patterns of structure.scm say about one node. docs/languages.md describes each capture.
struct Captures {
    struct Name {
        Range range;
        std::string_view kind;
    };
    std::vector<Name> names;
    /// Children that are whole definitions, but whose node type does not show it.
    std::vector<Name> items;
    std::vector<TSNode> members;
    std::vector<TSNode> values;
    std::vector<TSNode> nested;
    TSNode body{};
    TSNode doc{};
    TSNode owner{};
    TSNode package{};
    bool wrapper = false;
    bool keep = false;
    bool opaque = false;
    bool drop = false;
    bool statement = false;

    /// Whether the patterns leave it to the walk to look at every child.
    bool isOpen() const {
        return names.empty() && members.empty() && nested.empty() && !present(body) && !present(doc) && !keep &&
               !opaque;
    }
    void add(const Query& query, const TSQueryMatch& match);

private:
    void addName(Range range, std::string_view kind);
    void addDeclarator(TSNode declarator, std::string_view kind);
};

} // namespace slop::syntax
