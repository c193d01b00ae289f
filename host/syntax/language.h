#pragma once

#include "platform/paths.h"
#include "protocol/fields.h"
#include "protocol/result.h"

#include <memory>
#include <mutex>

struct TSLanguage;

namespace slop::syntax {

class Query;

/// What a grammar cannot say: Python's blocks are their indentation, C has macros, and C and C# may put #if anywhere.
enum class Family { Plain, Python, C, CSharp };
SLOP_ENUM(Family, "plain", "python", "c", "c#")

/// How an import names files.
enum class ImportStyle { Path, Include, Python, Rust, Go, Package };
SLOP_ENUM(ImportStyle, "path", "include", "python", "rust", "go", "package")

/// A language.json.
struct Descriptor {
    std::vector<std::string> extensions;
    /// What Markdown fences call it, besides its folder and its extensions.
    std::vector<std::string> names;
    /// Folders whose structure and reference queries come before this one's.
    std::vector<std::string> inherits;
    /// Between the parts of a qualified name; a dot if absent.
    std::optional<std::string> separator;
    /// The node types of decorators and attributes.
    std::vector<std::string> decorators;
    std::optional<Family> family;
    std::optional<ImportStyle> imports;
    /// What an import by path may leave out, such as ".js" or "/index.js".
    std::vector<std::string> import_suffixes;
    SLOP_FIELDS(extensions, names, inherits, separator, decorators, family, imports, import_suffixes)
};

enum class QueryFile { Structure, References, Highlights };
SLOP_ENUM(QueryFile, "structure.scm", "references.scm", "highlights.scm")

/// A value that is made on first use, by one thread. A failure is kept and thrown each time.
template <class T>
class Lazy {
public:
    template <class Make>
    const T& get(Make make) const {
        std::call_once(once_, [&] { value_.emplace(attempt(make)); });
        return **value_;
    }

private:
    mutable std::once_flag once_;
    mutable std::optional<Result<T>> value_;
};

/// A grammar library and its query files, each loaded when first needed. Any thread. Throws what cannot be loaded.
class Language {
public:
    Language(fs::path folder, Descriptor descriptor) : folder_(std::move(folder)), descriptor_(std::move(descriptor)) {}

    std::string name() const { return folder_.filename().string(); }
    const Descriptor& descriptor() const { return descriptor_; }
    Family family() const { return descriptor_.family.value_or(Family::Plain); }
    std::string_view separator() const {
        return descriptor_.separator ? *descriptor_.separator : std::string_view(".");
    }

    const TSLanguage* grammar() const;
    const Query& query(QueryFile file) const;
    /// Changes with anything that could change what is extracted from a text. Loads no grammar.
    std::uint64_t fingerprint() const;

private:
    fs::path library() const;
    std::string querySource(QueryFile file) const;

    fs::path folder_;
    Descriptor descriptor_;
    Lazy<const TSLanguage*> grammar_;
    Lazy<std::uint64_t> fingerprint_;
    std::array<Lazy<std::shared_ptr<const Query>>, 3> queries_;
};

/// The bundled languages, and before them those under the user's data folder. Any thread.
class Languages {
public:
    /// Null where there is none.
    const Language* forPath(std::string_view path) const;
    /// For a path, or a name as a Markdown fence gives it.
    const Language* named(std::string_view name) const;
    /// Throws a Failure where there is none.
    const Language& require(std::string_view path) const;

private:
    /// Keyed by name, and by extension with its dot, in lower case.
    using Table = std::map<std::string, std::shared_ptr<const Language>, std::less<>>;
    static Table discover();
    const Language* find(std::string_view key) const;

    Lazy<Table> table_;
};

} // namespace slop::syntax
