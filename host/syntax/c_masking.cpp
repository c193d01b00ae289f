#include "syntax/c_reader.h"

#include <array>
#include <optional>
#include <utility>

namespace slop::syntax {
namespace {

/// Reads declarations loosely, to tell macros from names by where they stand.
class CMasker : CReader {
public:
    CMasker(std::string_view text, const CTokens& lexed, Masking masking)
        : CReader(text, lexed.tokens),
          count_(lexed.tokens.size()),
          // Where brackets do not pair up, what looks like one body may hold other definitions.
          skimming_(masking == Masking::Details && lexed.balanced),
          out_{std::string(text), lexed.macros, lexed.conditionals} {
        for (const Range range : lexed.omitted)
            fill(range, ' ');
    }

    Masked run() && {
        scope(0, count_, {});
        return std::move(out_);
    }

private:
    /// A type, a name or a macro before a declaration's parameters or value.
    struct Name {
        At first = 0;
        At end = 0;
        bool macro = false;
        bool primitive = false;
    };
    using Names = std::vector<Name>;

    void fill(Range range, char with) { std::fill_n(out_.text.begin() + range.start, range.size(), with); }
    void put(At at, char c) { out_.text[span(at, at + 1).start] = c; }
    bool isHidden(At at) const { return at < count_ && out_.text[span(at, at + 1).start] == ' '; }

    At hide(At first, At end) {
        if (first < end && end <= count_)
            fill(span(first, end), ' ');
        return end;
    }

    At skim(At first, At end, char with = ' ') {
        if (skimming_ && first < end && end <= count_)
            fill(span(first, end), with);
        return end;
    }

    At skimInside(At open, char with = ' ') { return skim(open + 1, after(open) - 1, with), after(open); }

    void scope(At at, At end, std::string_view owner) {
        constexpr int deepest = 100;
        for (++depth_; at < end && depth_ < deepest;) {
            const At first = afterLoneMacros(at, owner);
            const At next = first < end ? std::max(declaration(first, owner), first + 1) : end;
            noteLead(at, first, next);
            at = next;
        }
        --depth_;
    }

    /// Hides macros that take a line to themselves, such as Q_OBJECT.
    At afterLoneMacros(At at, std::string_view owner) {
        while (isMacro(at) && text(at) != owner) {
            const At next = afterCall(at);
            const bool called = next > at + 1;
            const bool goes_on = !isWord(next) && !isAny(next, {"~", "[", "}", ""});
            if (called && is(next, ";"))
                at = hide(at, next + 1);
            else if (!goes_on && (breaksBefore(next) > 0 || is(next, "}")) && !isReturnType(at, next, owner))
                at = hide(at, next);
            else
                break;
        }
        return at;
    }

    bool isReturnType(At macro, At next, std::string_view owner) const {
        const At end = afterName(next);
        const bool special = text(next) == owner || is(next, "~") || is(next, "operator") || isSpecifier(next);
        return !isMarker(macro) && breaksBefore(next) < 2 && end > next && !special && !isMacro(next) &&
               !isPrimitive(next) && afterAttribute(next) == next && !is(next, "static_assert") && is(end, "(");
    }

    /// Whether a macro stands for itself, not for part of the declaration below it.
    bool isMarker(At at) const {
        const auto has = [word = text(at)](std::string_view piece) { return word.find(piece) != word.npos; };
        return std::ranges::any_of(std::array{"Q_OBJECT", "Q_GADGET", "BEGIN", "END", "NAMESPACE", "PUSH", "POP"}, has);
    }

    void noteLead(At start, At head, At end) {
        At visible = head;
        while (visible < end && isHidden(visible))
            ++visible;
        if (visible >= std::min(end, count_))
            return;
        At lead = head;
        while (lead > start && isMacro(lead - 1) && !isMarker(lead - 1) && breaksBefore(lead) < 2)
            --lead;
        if (lead < visible)
            out_.leads[span(visible, visible + 1).start] = {span(lead, visible).start, span(head, visible + 1).start};
    }

    At declaration(At at, std::string_view owner) {
        if (isAny(at, {"signals", "Q_SIGNALS"}) && is(at + 1, ":"))
            return hide(at, at + 2);
        if (isAny(at, {"public", "protected", "private"}) && (is(at + 1, ":") || is(at + 2, ":")))
            return is(at + 1, ":") ? at + 2 : hide(at + 1, at + 2) + 1;
        if (is(at, "extern") && isLiteral(at + 1) && is(at + 2, "{"))
            return members(at + 2, {});
        if (const At key = at + is(at, "inline"); is(key, "namespace") && is(nextBrace(key), "{"))
            return namespaceDefinition(key);
        if (isAny(at, {"static_assert", "_Static_assert"}) || (is(at, "extern") && is(at + 1, "template")) ||
            (is(at, "template") && !is(at + 1, "<") && !owner.empty()) ||
            (is(at, "using") && !is(nextBrace(at, "="), "=")))
            return skim(at, nextBrace(at) + is(nextBrace(at), ";"));
        return is(at, "{") ? body(at, at) : declarators(at, owner);
    }

    At members(At brace, std::string_view owner) {
        scope(brace + 1, after(brace) - 1, owner);
        return after(brace);
    }

    At namespaceDefinition(At key) {
        At name = key + 1;
        while (afterAttribute(name) > name)
            name = hide(name, afterAttribute(name));
        const At brace = nextBrace(name);
        hide(is(name + 1, "(") ? name : afterName(name), brace);
        return members(brace, {});
    }

    At declarators(At at, std::string_view owner) {
        Names names;
        while (!isStop(at)) {
            if (const At end = afterAttribute(at); end > at) {
                at = is(at, "[") ? skimAttribute(at) : hide(at, end);
            } else if (is(at, "template") && is(at + 1, "<")) {
                at = templateHead(at);
            } else if (isTypeKey(at)) {
                at = typeSpecifier(at, names);
            } else if (isSpecifier(at) || is(at, "template")) {
                at = is(at, "explicit") ? skim(at + 1, afterCall(at)) : at + 1;
            } else if (afterName(at) > at) {
                at = name(at, names);
            } else if (is(at, "(") && !isAny(after(at), {"(", "["})) {
                return function(at, names, owner);
            } else {
                at = punctuation(at, names);
            }
        }
        settle(names, 2);
        return at + is(at, ";");
    }

    At skimAttribute(At at) {
        if (after(at) >= at + 5)
            skim(at + 2, after(at) - 2, 'x');
        return after(at);
    }

    At templateHead(At at) {
        const At end = std::max(afterAngles(at + 1), at + 2);
        skim(at + 2, end - 1);
        return is(end, "requires") ? skim(end, afterConstraint(end + 1)) : end;
    }

    At punctuation(At at, Names& names) {
        if (isAny(at, {"*", "&", "&&", "."}) || isLiteral(at))
            return at + 1;
        settle(names, 2);
        if (is(at, "(")) {
            // As in `int (CALLBACK *name)(int)`.
            for (At inner = at + 1; isMacro(inner) && !isAny(inner + 1, {")", "::", "("}); ++inner)
                hide(inner, inner + 1);
            for (At inner = at + 2; inner < after(at); inner = after(inner))
                if (is(inner, "("))
                    skimInside(inner);
            return after(at);
        }
        if (is(at, "[") || is(at, "{")) {
            at = skimInside(at, 'x');
            while (isMacro(at))
                at = hide(at, afterCall(at));
            return at;
        }
        return isAny(at, {"=", ":"}) ? value(at + 1) : at + 1;
    }

    At value(At at) {
        const At end = afterValue(at);
        if (is(at, "[") && is(end - 1, "}"))
            return body(nextBrace(at), nextBrace(at)), end;
        return end > at + 1 ? skim(at, end, 'x') : end;
    }

    At name(At at, Names& names) {
        const At end = afterName(at);
        if (isPrimitive(at) && !names.empty() && names.back().primitive && !is(at, "void"))
            return names.back().end = end;
        if (isMacro(at) && end == at + 1 && is(end, "(") && (declarationGoesOn(after(end)) || plainNames(names) > 1)) {
            names.push_back({at, end, true});
            return hide(end, after(end));
        }
        names.push_back({at, end, end == at + 1 && isMacro(at), isPrimitive(at)});
        skimArguments(at, end);
        return end;
    }

    void skimArguments(At at, At end) {
        for (; at < end && !is(at, "operator"); at = after(at)) {
            if (const At close = afterAngles(at); close > at)
                at = skim(at + 1, close - 1);
            else if (is(at, "("))
                skimInside(at, 'x');
        }
    }

    /// Whether what follows a macro's arguments is more of a declaration, not the tail of a function's.
    bool declarationGoesOn(At at) const {
        while (isMacro(at) || isTrailingKeyword(at) || afterAttribute(at) > at)
            at = std::max(afterCall(at), afterAttribute(at));
        return isWord(at) || isAny(at, {"*", "~"});
    }

    static std::ptrdiff_t plainNames(const Names& names) { return std::ranges::count(names, false, &Name::macro); }

    /// A declaration has a type and a name. Whatever else stands there is a macro.
    void settle(Names& names, std::size_t allowed) {
        while (names.size() > allowed && names.back().macro && plainNames(names) > 1)
            hide(names.back().first, names.back().end), names.pop_back();
        for (bool guessed = false; names.size() > allowed;) {
            const auto last = names.end() - 1;
            auto extra = std::find_if(names.begin(), last, [](const Name& name) { return name.macro; });
            if (extra == last)
                extra = std::find_if(names.begin(), last, [this](const Name& name) {
                    return name.end == name.first + 1 && text(name.first).starts_with("__");
                });
            if (extra == last && !std::exchange(guessed, true) && !names.front().primitive && skimming_)
                extra = names.begin();
            if (extra == last)
                break;
            hide(extra->first, extra->end);
            names.erase(extra);
        }
        names.clear();
    }

    At typeSpecifier(At key, Names& names) {
        const At first = key + 1 + (is(key, "enum") && isTypeKey(key + 1));
        Names head;
        At at = first;
        while (!is(at, "final") && !isSpecifier(at) && (afterName(at) > at || afterAttribute(at) > at)) {
            const bool attribute = afterAttribute(at) > at;
            const At end = attribute                        ? afterAttribute(at)
                           : isMacro(at) && is(at + 1, "(") ? afterCall(at)
                                                            : afterName(at);
            if (!attribute && !(isMacro(at) && is(at + 1, "(")))
                head.push_back({at, end, isMacro(at)});
            at = end;
        }
        const At brace = isAny(at, {"final", ":"}) ? nextBrace(at) : at;
        const bool defines = is(brace, "{") && plainNames(head) <= 1 && !(is(at - 1, ")") && plainNames(head) == 1);
        const bool declares = is(key, "class") && is(at, ";");
        if (!defines && !declares)
            return first;
        const auto plain = std::ranges::find(head, false, &Name::macro);
        const Name own = plain != head.end() ? *plain : head.empty() ? Name{at, at} : head.back();
        hide(first, own.first), hide(own.end, at), skimArguments(own.first, own.end), skim(at, brace);
        names.push_back({key, own.end, false, true});
        if (!defines)
            return at;
        return is(key, "enum") ? enumerators(brace) : members(brace, text(own.first));
    }

    At enumerators(At brace) {
        for (At at = brace + 1; !isStop(at);) {
            if (isWord(at) && (is(at + 1, "(") || (isMacro(at) && isWord(at + 1) && breaksBefore(at + 1) > 0))) {
                at = hide(at, afterCall(at) + is(afterCall(at), ","));
                continue;
            }
            const At end = afterValue(at);
            const At equals = std::min(nextBrace(at, "="), end);
            if (isMacro(at + 1) || afterAttribute(at + 1) > at + 1)
                hide(at + 1, equals);
            at = skim(equals + 1, end, 'x') + is(end, ",");
        }
        return after(brace);
    }

    bool lacksReturnType(const Name& name, std::string_view owner) const {
        for (At at = name.first; at < name.end; ++at)
            if (is(at, "~") || (is(at, "operator") && isWord(at + 1) && !isAny(at + 1, {"new", "delete", "co_await"})))
                return true;
        return text(name.first) == owner && name.end == name.first + 1;
    }

    At function(At open, Names& names, std::string_view owner) {
        const std::optional<At> bare_call = names.size() == 1 ? std::optional(names[0].first) : std::nullopt;
        const bool untyped = !names.empty() && lacksReturnType(names.back(), owner);
        settle(names, untyped ? 1 : 2);
        const At end = afterQualifiers(after(open));
        if (isWord(end) && !is(end, "try"))
            return afterOldStyleOrMacro(open, end, bare_call);
        if (!isLiteral(open + 1) && !isAny(open + 1, {"*", "&"}))
            skimInside(open);
        if (isAny(end, {"{", ":", "try"}))
            return definition(end);
        return is(end, ",") || is(end, "=") ? declarators(end, owner) : end + is(end, ";");
    }

    At afterQualifiers(At at) {
        for (At before = count_; std::exchange(before, at) != at;) {
            if (is(at, "->"))
                at = skim(at,
                          nextBrace(at, "requires") == nextBrace(at) ? nextBrace(at, "=") : nextBrace(at, "requires"));
            else if (is(at, "requires"))
                at = skim(at, afterConstraint(at + 1));
            else if (afterAttribute(at) > at)
                at = hide(at, afterAttribute(at));
            else if (isAny(at, {"&", "&&"}))
                at = skim(at, at + 1);
            else if (isTrailingKeyword(at) && !is(at, "try"))
                at = skim(at, afterCall(at));
            else if (isMacro(at) || text(at).starts_with("__"))
                at = hide(at, afterCall(at));
        }
        return at;
    }

    /// A word after the parameters starts old-style parameter declarations, or shows that the call was a macro's.
    At afterOldStyleOrMacro(At open, At word, std::optional<At> bare_call) {
        At next = word;
        while (isWord(next) && is(nextBrace(next, "("), ";"))
            next = nextBrace(next) + 1;
        if (next > word && is(next, "{"))
            return skimInside(open), skim(word, next), body(next, next);
        return bare_call && skimming_ ? hide(*bare_call, word) : word;
    }

    /// The body counts from the member initialisers or the `try` to the last handler.
    At definition(At start) {
        At brace = nextBrace(start);
        while (is(brace, "{") && (isAny(after(brace), {",", "{", "."})) && !is(start, "{"))
            brace = nextBrace(after(brace));
        if (!is(brace, "{"))
            return brace;
        while (is(start, "try") && is(after(brace), "catch") && is(afterCall(after(brace)), "{"))
            brace = afterCall(after(brace));
        return body(start, brace);
    }

    At body(At start, At brace) {
        const At end = after(brace);
        if (skimming_ && is(brace, "{")) {
            skim(start, end - 1), put(start, '{');
            return end;
        }
        for (At at = brace + 1; at + 1 < end; ++at) {
            const At next = afterCall(at);
            const bool statement = isAny(at - 1, {";", "{", "}"}) && (isMacro(at) || is(at, "foreach"));
            if (isAny(at, {"emit", "Q_EMIT"}) && isWord(at + 1))
                hide(at, at + 1);
            else if (statement && (is(next, "{") || is(next, "}") || (isWord(next) && breaksBefore(next) > 0)))
                hide(at, next);
        }
        return end;
    }

    At count_;
    bool skimming_;
    int depth_ = 0;
    Masked out_;
};

} // namespace

Masked maskC(std::string_view text, Masking masking) {
    const CTokens lexed = tokeniseC(text);
    return CMasker(text, lexed, masking).run();
}

} // namespace slop::syntax
