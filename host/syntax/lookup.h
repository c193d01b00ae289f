#pragma once

#include "syntax/structure.h"

namespace slop::syntax {

/// `total` for `shop::Cart::total`, `Cart.total(int)` or `Cart.total@12`.
std::string_view lastWord(std::string_view name);

/// A text and its symbols, found by name. A name may leave out what encloses it, and may pick among several with
/// `name@LINE` or `name(parameters)`.
class Definitions {
public:
    using Found = std::vector<const Symbol*>;

    /// Borrows all three.
    Definitions(const Language& language, std::string_view path, std::string_view text);

    /// The best matches among the symbols that `wanted` accepts. Throws NotFound, with similar names, if there is none.
    Found find(std::string_view name, bool (*wanted)(const Symbol&) = nullptr) const;
    /// Throws the list of candidates unless there is just one.
    const Symbol& only(const Found& found, std::string_view name) const;

    /// With its doc comment and indentation.
    std::string source(const Symbol& symbol) const;
    std::string qualifiedName(const Symbol& symbol) const;
    /// The name with its line, which finds this symbol alone.
    std::string selector(const Symbol& symbol) const;
    int lineOf(Offset at) const { return lines_.lineOf(at); }
    /// Without space; empty if it has none.
    std::string parameters(const Symbol& symbol) const;

    const Language& language() const { return language_; }
    std::string_view text() const { return text_; }
    const Structure& structure() const { return structure_; }

private:
    Found named(const std::string& name, bool (*wanted)(const Symbol&)) const;
    Found onLine(const Found& found, int line) const;
    Found withoutEchoes(const Found& found) const;
    std::string listing(const Found& found) const;
    [[noreturn]] void refuseUnknown(std::string_view name) const;

    const Language& language_;
    std::string_view path_;
    std::string_view text_;
    Structure structure_;
    LineTable lines_;
};

} // namespace slop::syntax
