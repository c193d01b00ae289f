#include "syntax/captures.h"

namespace slop::syntax {
namespace {

void addOnce(std::vector<TSNode>& nodes, TSNode node) {
    if (std::ranges::none_of(nodes, [&](TSNode known) { return known.id == node.id; }))
        nodes.push_back(node);
}

TSNode innerDeclarator(TSNode node) {
    if (!std::string_view(ts_node_type(node)).ends_with("_declarator"))
        return {};
    if (const TSNode named = field(node, "declarator"); present(named))
        return named;
    const std::uint32_t count = ts_node_named_child_count(node);
    return count == 0 ? TSNode{} : ts_node_named_child(node, hasType(node, "attributed_declarator") ? 0 : count - 1);
}

} // namespace

void Captures::add(const Query& query, const TSQueryMatch& match) {
    constexpr std::string_view definition = "definition.";
    std::string_view kind;
    for (const TSQueryCapture& capture : capturesOf(match))
        if (query.captureName(capture).starts_with(definition))
            kind = query.captureName(capture).substr(definition.size());
    for (const TSQueryCapture& capture : capturesOf(match)) {
        const std::string_view role = query.captureName(capture);
        if (role == "name")
            addName(rangeOf(capture.node), kind);
        else if (role == "name.end" && !names.empty())
            names.back().range.end = ts_node_end_byte(capture.node);
        else if (role.starts_with("item."))
            items.push_back({rangeOf(capture.node), role.substr(role.find('.') + 1)});
        else if (role == "declarator")
            addDeclarator(capture.node, kind);
        else if (role == "members" || role == "value" || role == "nested")
            addOnce(role == "members" ? members : role == "value" ? values : nested, capture.node);
        else if (role == "body" || role == "doc")
            (role == "body" ? body : doc) = capture.node;
        else if (role == "owner" || role == "package")
            (role == "owner" ? owner : package) = capture.node;
        wrapper = wrapper || role == "wrapper";
        keep = keep || role == "keep";
        opaque = opaque || role == "opaque";
        drop = drop || role == "drop";
        statement = statement || role == "statement";
    }
}

void Captures::addName(Range range, std::string_view kind) {
    if (kind.empty() || range.size() == 0)
        return;
    // Several patterns may name one thing. "Variable" is the fallback, as for `const f = () => {}`.
    const auto known = std::ranges::find(names, range, &Name::range);
    if (known == names.end())
        names.push_back({range, kind});
    else if (known->kind == "variable" || known->kind == "field")
        known->kind = kind;
}

/// C nests the name to any depth, which no pattern can follow. The innermost layer tells a function from a pointer.
void Captures::addDeclarator(TSNode declarator, std::string_view kind) {
    bool function = false;
    for (TSNode inner = innerDeclarator(declarator); present(inner); inner = innerDeclarator(declarator)) {
        if (!hasType(declarator, "parenthesized_declarator") && !hasType(declarator, "attributed_declarator"))
            function = hasType(declarator, "function_declarator");
        declarator = inner;
    }
    addName(rangeOf(declarator), function && kind != "type" ? "function" : kind);
}

} // namespace slop::syntax
