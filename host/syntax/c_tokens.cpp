#include "syntax/c_tokens.h"

#include <utility>

namespace slop::syntax {
namespace {

class CLexer {
public:
    explicit CLexer(std::string_view text) : text_(text), at_(textStart(text)) {}

    CTokens run() && {
        for (int breaks = skipGap(false); at_ < text_.size(); breaks = skipGap(false)) {
            if (text_[at_] == '#') {
                directive();
            } else {
                out_.tokens.push_back(token());
                out_.tokens.back().breaks = static_cast<std::uint8_t>(std::min(breaks, 2));
            }
        }
        pairBrackets();
        return std::move(out_);
    }

private:
    struct OpenConditional {
        /// Where the current branch starts, in the tokens and in the text.
        std::size_t branch = 0;
        Offset branch_at = 0;
        /// The same for the second branch, once there is one.
        std::size_t second = 0;
        Offset second_at = 0;
        bool stackable = true;
        bool never = false;
    };

    std::string_view rest() const { return text_.substr(at_); }
    Offset past(std::string_view end, Offset from) const {
        const std::size_t found = text_.find(end, from);
        return static_cast<Offset>(found == std::string_view::npos ? text_.size() : found + end.size());
    }
    bool continuesLine() const { return rest().starts_with("\\\n") || rest().starts_with("\\\r\n"); }

    /// Skips space and comments, and counts the line breaks.
    int skipGap(bool within_line) {
        int breaks = 0;
        while (at_ < text_.size() && !(within_line && text_[at_] == '\n')) {
            const Offset start = at_;
            if (isSpace(text_[at_])) {
                breaks += text_[at_++] == '\n';
            } else if (text_[at_] == '\\' && continuesLine()) {
                at_ = past("\n", at_);
            } else if (text_[at_] == '/' && (rest().starts_with("//") || rest().starts_with("/*"))) {
                at_ = text_[at_ + 1] == '/' ? lineEnd(text_, at_) : past("*/", at_ + 2);
                out_.prose.push_back({start, at_});
            } else {
                break;
            }
        }
        return breaks;
    }

    CToken token() {
        const Offset start = at_;
        const char first = text_[at_];
        while (at_ < text_.size() && (isWordByte(text_[at_]) || text_[at_] == '$' ||
                                      (isDigit(first) && (text_[at_] == '\'' || text_[at_] == '.'))))
            ++at_;
        const std::string_view word = Range{start, at_}.in(text_);
        const bool quoted = at_ < text_.size() && (text_[at_] == '"' || text_[at_] == '\'');
        if (quoted && (word.empty() || (word.size() <= 3 && word.find_first_not_of("uUL8R") == word.npos))) {
            skipQuoted(word.ends_with('R'));
            out_.prose.push_back({start, at_});
            return {{start, at_}, CToken::Kind::Literal};
        }
        if (!word.empty())
            return {{start, at_}, isDigit(first) ? CToken::Kind::Literal : CToken::Kind::Word};
        const std::string_view pair = rest().substr(0, 2);
        const bool doubled = pair.size() == 2 && pair[1] == first && isOneOf(first, ":<=&|");
        at_ += doubled || pair == "->" || pair == "<=" || pair == ">=" || pair == "!=" ? 2 : 1;
        return {{start, at_}};
    }

    void skipQuoted(bool raw) {
        const char quote = text_[at_++];
        if (const std::size_t open = rest().substr(0, 17).find('('); raw && open != std::string_view::npos) {
            at_ = past(')' + std::string(rest().substr(0, open)) + '"', at_);
            return;
        }
        while (at_ < text_.size() && text_[at_] != quote && text_[at_] != '\n')
            at_ = continuesLine() ? past("\n", at_) : at_ + (text_[at_] == '\\' ? 2 : 1);
        at_ = std::min(at_ + (at_ < text_.size() && text_[at_] == quote), wholeOf(text_).end);
    }

    void directive() {
        const Offset start = at_++;
        std::vector<Range> parts;
        for (skipGap(true); at_ < text_.size() && text_[at_] != '\n'; skipGap(true))
            parts.push_back(token().range);
        out_.omitted.push_back({start, at_});
        const std::string_view name = parts.empty() ? "" : parts[0].in(text_);
        if (name.starts_with("if")) {
            const bool never = name == "if" && parts.size() == 2 && parts[1].in(text_) == "0";
            open_.push_back({out_.tokens.size(), at_, 0, 0, endsDeclaration(), never});
            out_.conditionals.push_back({start, 1});
        } else if (name.starts_with("el") || name == "endif") {
            endBranch(start, name == "endif");
        } else if (name == "define" && parts.size() > 1) {
            const bool has_parameters = text_.substr(parts[1].end).starts_with('(');
            const Offset body = has_parameters ? std::min(past(")", parts[1].end), parts.back().end) : parts[1].end;
            out_.macros.push_back({{start, parts.back().end}, parts[1], body});
        } else if ((name.starts_with("include") || name == "import") && parts.size() > 1) {
            out_.includes.push_back(Range{parts[1].start, parts.back().end}.in(text_));
        }
    }

    bool endsDeclaration() const {
        if (out_.tokens.empty())
            return true;
        const std::string_view last = out_.tokens.back().range.in(text_);
        return isOneOf(last.back(), ";{},:") || looksLikeMacro(last) || endsInMacroCall();
    }

    bool endsInMacroCall() const {
        int depth = 0;
        for (std::size_t at = out_.tokens.size(), limit = 0; at-- > 1 && limit++ < 100;) {
            const char c = text_[out_.tokens[at].range.start];
            depth += (c == ')') - (c == '(');
            if (depth <= 0)
                return c == '(' && looksLikeMacro(out_.tokens[at - 1].range.in(text_));
        }
        return false;
    }

    bool standsAlone(std::size_t first) const {
        int depth = 0;
        for (std::size_t at = first; at < out_.tokens.size() && depth >= 0; ++at) {
            const char c = text_[out_.tokens[at].range.start];
            depth += (c == '{' || c == '(') - (c == '}' || c == ')');
        }
        return depth == 0 && endsDeclaration();
    }

    void omit(std::size_t first, Range range) {
        out_.tokens.resize(first);
        out_.omitted.push_back(range);
    }

    void endBranch(Offset directive, bool last) {
        out_.conditionals.push_back({directive, last ? -1 : 0});
        if (open_.empty())
            return;
        OpenConditional& open = open_.back();
        if (std::exchange(open.never, false)) {
            omit(open.branch, {open.branch_at, directive});
        } else if (open.second_at != 0 || !last) {
            open.stackable = open.stackable && standsAlone(open.branch);
            if (open.second_at == 0 && out_.tokens.size() > open.branch)
                open.second = out_.tokens.size(), open.second_at = directive;
        }
        open.branch = out_.tokens.size();
        if (last && !open.stackable && open.second_at != 0)
            omit(open.second, {open.second_at, directive});
        if (last)
            open_.pop_back();
    }

    void pairBrackets() {
        std::vector<CToken*> open;
        for (std::uint32_t index = 0; index < out_.tokens.size(); ++index) {
            CToken& token = out_.tokens[index];
            token.partner = index;
            const char c = text_[token.range.start];
            if (c == '(' || c == '[' || c == '{') {
                open.push_back(&token);
            } else if (c == ')' || c == ']' || c == '}') {
                const char opener = c == ')' ? '(' : c == ']' ? '[' : '{';
                // Braces decide the structure, so a brace also ends the brackets left open inside it.
                for (; c == '}' && !open.empty() && text_[open.back()->range.start] != '{'; open.pop_back())
                    out_.balanced = false;
                if (!open.empty() && text_[open.back()->range.start] == opener)
                    open.back()->partner = index, open.pop_back();
                else
                    out_.balanced = false;
            }
        }
        out_.balanced = out_.balanced && open.empty();
    }

    std::string_view text_;
    Offset at_;
    std::vector<OpenConditional> open_;
    CTokens out_;
};

} // namespace

CTokens tokeniseC(std::string_view text) {
    return CLexer(text).run();
}

bool looksLikeMacro(std::string_view word) {
    const std::size_t lower = word.find_last_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (lower == std::string_view::npos)
        return word.size() > 2 && !isDigit(word.front());
    const std::size_t underscore = word.find('_', lower);
    return isWordByte(word.front()) && underscore != std::string_view::npos && word.size() - underscore > 3 &&
           !isDigit(word[underscore + 1]);
}

bool Masked::tears(Range range) const {
    int depth = 0;
    auto next = std::ranges::lower_bound(conditionals, range.start, {}, &Conditional::at);
    for (; next != conditionals.end() && next->at < range.end; ++next) {
        if (depth == 0 && next->step <= 0)
            return true;
        depth += next->step;
    }
    return depth != 0;
}

} // namespace slop::syntax
