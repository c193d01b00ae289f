#pragma once

#include "syntax/c_tokens.h"

#include <initializer_list>

namespace slop::syntax {

/// Looks ahead in C or C++ tokens. A position is a token's index, and may lie past the last token.
/// Each after...() answers the position that follows the construct, or its argument if there is none there.
class CReader {
public:
    using At = std::size_t;

    CReader(std::string_view text, const std::vector<CToken>& tokens) : text_(text), tokens_(tokens) {}

protected:
    std::string_view text(At at) const { return at < tokens_.size() ? tokens_[at].range.in(text_) : ""; }
    bool is(At at, std::string_view wanted) const { return text(at) == wanted; }
    bool isAny(At at, std::initializer_list<std::string_view> wanted) const;
    bool isWord(At at) const { return at < tokens_.size() && tokens_[at].kind == CToken::Kind::Word; }
    bool isLiteral(At at) const { return at < tokens_.size() && tokens_[at].kind == CToken::Kind::Literal; }
    bool isMacro(At at) const { return isWord(at) && looksLikeMacro(text(at)); }
    bool isPrimitive(At at) const;
    /// A keyword that may stand in a declaration without being its type or its name.
    bool isSpecifier(At at) const;
    /// A keyword that may follow a function's parameters.
    bool isTrailingKeyword(At at) const;
    bool isTypeKey(At at) const { return isAny(at, {"class", "struct", "union", "enum"}); }
    /// Where a declaration cannot go on.
    bool isStop(At at) const { return at >= tokens_.size() || isAny(at, {";", "}", ")", "]"}); }
    int breaksBefore(At at) const { return at < tokens_.size() ? tokens_[at].breaks : 2; }
    Range span(At first, At end) const { return {tokens_[first].range.start, tokens_[end - 1].range.end}; }

    /// After one token, or after all that it brackets.
    At after(At at) const { return at < tokens_.size() ? tokens_[at].partner + 1 : at; }
    /// After a word and its arguments, if it has any.
    At afterCall(At at) const { return is(at + 1, "(") ? after(at + 1) : at + 1; }
    At afterAngles(At at) const;
    /// A qualified name with its template arguments; a destructor's or an operator's too.
    At afterName(At at) const;
    At afterAttribute(At at) const;
    /// An initialiser, up to the comma or the stop that ends it.
    At afterValue(At at) const;
    /// What follows `requires`.
    At afterConstraint(At at) const;
    /// The next brace or stop outside brackets, or the next of `also`.
    At nextBrace(At at, std::string_view also = {}) const;

private:
    bool isSpacedOut(At at) const;
    At afterOperator(At at) const;

    std::string_view text_;
    const std::vector<CToken>& tokens_;
};

} // namespace slop::syntax
