#include "syntax/c_reader.h"

namespace slop::syntax {

bool CReader::isAny(At at, std::initializer_list<std::string_view> wanted) const {
    return std::ranges::find(wanted, text(at)) != wanted.end();
}

bool CReader::isPrimitive(At at) const {
    return isAny(at, {"void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "auto"});
}

bool CReader::isSpecifier(At at) const {
    return isAny(at, {"const",        "static",   "inline", "constexpr", "typedef",  "typename",  "virtual",
                      "explicit",     "extern",   "friend", "volatile",  "mutable",  "consteval", "constinit",
                      "thread_local", "register", "using",  "concept",   "restrict", "_Noreturn", "_Atomic"});
}

bool CReader::isTrailingKeyword(At at) const {
    return isAny(at, {"const", "noexcept", "override", "final", "volatile", "throw", "requires", "try"});
}

bool CReader::isSpacedOut(At at) const {
    const Range range = span(at, at + 1);
    return isSpace(text_[range.start - 1]) && text_.substr(range.end).starts_with(' ') && !is(at - 1, "template");
}

CReader::At CReader::afterAngles(At at) const {
    if (!is(at, "<"))
        return at;
    // A comparison looks the same at first. The limit keeps a long list of them from taking quadratic time.
    constexpr At longest = 1000;
    int depth = 0;
    for (At next = at; !isStop(next) && next - at < longest; next = after(next)) {
        if (is(next, "<") && (next == at || (isWord(next - 1) && !isSpacedOut(next))))
            ++depth;
        else if (is(next, ">") && --depth == 0)
            return next + 1;
    }
    return at;
}

CReader::At CReader::afterOperator(At at) const {
    At next = is(at + 1, "(") ? after(at + 1) : at + 1;
    while (!isStop(next) && !isAny(next, {"(", "{"}))
        next = isWord(next) ? afterAngles(next + 1) : after(next);
    return is(next, "(") ? next : at + 1;
}

CReader::At CReader::afterName(At at) const {
    for (At next = at + is(at, "::");; ++next) {
        next += is(next, "~") || (next > at && is(next, "template"));
        if (!isWord(next))
            return next == at + 1 ? at : next;
        if (is(next, "operator"))
            return afterOperator(next);
        const bool primitive = isPrimitive(next);
        const bool computed = isAny(next, {"decltype", "typeof", "__typeof__", "__typeof", "__decltype"});
        next = computed ? afterCall(next) : afterAngles(next + 1);
        if (primitive || !is(next, "::"))
            return next;
    }
}

CReader::At CReader::afterAttribute(At at) const {
    if (is(at, "[") && is(at + 1, "["))
        return after(at);
    const bool keyword = isAny(at, {"__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "_Pragma",
                                    "__extension__", "__asm__", "__asm", "asm", "__restrict", "__restrict__"});
    return keyword ? afterCall(at) : at;
}

CReader::At CReader::afterValue(At at) const {
    while (!isStop(at) && !is(at, ","))
        at = isWord(at) ? afterAngles(at + 1) : after(at);
    return at;
}

CReader::At CReader::afterConstraint(At at) const {
    for (;; ++at) {
        if (is(at, "requires"))
            at = after(afterCall(at));
        else if (is(at, "("))
            at = after(at);
        else
            at = text(at).starts_with("__") && is(at + 1, "(") ? afterCall(at) : afterName(at);
        if (!isAny(at, {"&&", "||"}))
            return at;
    }
}

CReader::At CReader::nextBrace(At at, std::string_view also) const {
    while (!isStop(at) && !is(at, "{") && !is(at, also))
        at = isWord(at) ? afterAngles(at + 1) : after(at);
    return at;
}

} // namespace slop::syntax
