#pragma once

#include "syntax/language.h"
#include "syntax/source.h"

namespace slop::syntax {

class Tree;

struct Symbol {
    /// As written where it is defined, without template arguments.
    std::string name;
    /// From the query's @definition.KIND.
    std::string_view kind;
    /// The index of the symbol that holds it, or -1.
    int parent = -1;
    /// From its first decorator to its end.
    Range range;
    /// Where its doc comment starts, and where its decorators end; range.start if it has none.
    Offset doc_start = 0;
    Offset head = 0;
    /// From `head` to here is its signature.
    Offset signature_end = 0;
    bool has_body = false;
    /// It is given a value, as a function is in `const f = () => {}`.
    bool assigned = false;
    /// A syntax error or a preprocessor conditional leaves its extent in doubt.
    bool uncertain = false;

    bool holdsValue() const { return kind == "variable" || kind == "field" || kind == "constant"; }
    Range signature() const { return {head, std::max(head, signature_end)}; }
};

/// What a skeleton shows in place of a range.
struct Cut {
    Range range;
    std::string replacement;
};

struct Structure {
    /// In the order of the text.
    std::vector<Symbol> symbols;
    /// A skeleton is the text less these, so what the parser does not understand stays in it.
    std::vector<Cut> cuts;
    /// Declared for the whole file, as Java does.
    std::string package;
    /// The parse had errors.
    bool damaged = false;

    std::string qualifiedName(const Symbol& symbol, std::string_view separator) const;
};

/// A quick reading skips function bodies where it can, and so misses errors in them.
enum class Reading { Quick, Careful };

Structure readStructure(const Language& language, std::string_view text, Reading reading);
/// From the tree of the text as it is, which does not do for the C family.
Structure readStructure(const Language& language, std::string_view text, const Tree& tree);

/// `Box<T>::get` as `Box::get`, and `operator +` as `operator+`.
std::string plainName(std::string_view written);

std::string renderSkeleton(const Structure& structure, std::string_view text);
std::string renderOutline(const Structure& structure, std::string_view text);

} // namespace slop::syntax
