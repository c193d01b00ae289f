#include "syntax/file_finder.h"

#include <set>

namespace slop::syntax {
namespace {

using workspace::joinPath;

std::string withSlashes(std::string_view name, std::string_view separator) {
    std::string path;
    for (const std::string_view part : split(name, separator))
        path = joinPath(path, part);
    return path;
}

/// `a::{b, c::{d as e}}` as a/b and a/c/d.
std::vector<std::string> rustUsePaths(std::string_view tree) {
    std::vector<std::string> paths;
    std::vector<std::string> prefixes{""};
    while (!tree.empty() && !prefixes.empty()) {
        const std::size_t end = std::min(tree.find_first_of("{},"), tree.size());
        const std::string_view piece = trimmed(tree.substr(0, end));
        std::string path = prefixes.back() + std::string(piece.substr(0, piece.find(' ')));
        if (tree.substr(end, 1) == "{")
            prefixes.push_back(std::move(path));
        else if (!piece.empty())
            paths.push_back(withSlashes(path, "::"));
        if (tree.substr(end, 1) == "}")
            prefixes.pop_back();
        tree.remove_prefix(std::min(end + 1, tree.size()));
    }
    return paths;
}

class ImportResolver {
public:
    using Found = FileFinder::Found;

    ImportResolver(const workspace::Workspace& workspace, std::span<const IndexedFile> files)
        : files_(files), finder_(files) {
        for (std::size_t index = 0; index < files.size(); ++index) {
            const IndexedFile& file = files[index];
            if (workspace::fileName(file.path) == "go.mod")
                addGoModule(file.path, workspace.readText(std::string(file.path)));
            if (file.uses && file.language->descriptor().imports == ImportStyle::Package)
                for (const std::string_view name : listed(file.uses->top_names))
                    packages_[file.uses->package].emplace_back(hashWord(name), index);
        }
    }

    std::set<std::size_t> importsOf(const IndexedFile& file) const {
        std::set<std::size_t> found;
        const auto add = [&](Found index) {
            if (index)
                found.insert(*index);
        };
        const ImportStyle style = file.language->descriptor().imports.value_or(ImportStyle::Path);
        for (const std::string_view name : listed(file.uses->imports)) {
            switch (style) {
            case ImportStyle::Path:
                add(byPath(file, name));
                break;
            case ImportStyle::Include:
                add(included(file.path, name));
                break;
            case ImportStyle::Python:
                add(pythonModule(file.path, name));
                break;
            case ImportStyle::Rust:
                for (const std::string& path : rustUsePaths(name))
                    add(rustModule(file.path, path));
                break;
            case ImportStyle::Go:
                addGoPackage(name, found);
                break;
            case ImportStyle::Package:
                addImportedTypes(file, name, found);
            }
        }
        if (style == ImportStyle::Package)
            addMentionedTypes(file, file.uses->package, found);
        return found;
    }

private:
    Found included(std::string_view from, std::string_view name) const {
        const Found beside = finder_.at(folderOf(from), name);
        return beside ? beside : finder_.endingIn(name, from);
    }

    Found byPath(const IndexedFile& file, std::string_view name) const {
        const std::vector<std::string>& suffixes = file.language->descriptor().import_suffixes;
        // "@/x", "~/x" and "$DIR/x" start from a folder that only a bundler or a shell knows.
        const bool aliased = name.starts_with("@/") || name.starts_with("~/") || name.starts_with('$');
        if (aliased)
            name.remove_prefix(name.find('/', name.find_last_of(")}") + 1) + 1);
        else if (!name.starts_with('.') && !suffixes.empty())
            return std::nullopt;
        const auto find = [&](std::string_view path) {
            return aliased || suffixes.empty() ? included(file.path, path.substr(path.starts_with("./") ? 2 : 0))
                                               : finder_.at(folderOf(file.path), path);
        };
        Found found = find(name);
        // TypeScript imports "a.js" for a.ts.
        for (const std::string_view stem : {name, name.substr(0, name.ends_with("js") ? name.rfind('.') : name.npos)})
            for (const std::string& suffix : suffixes)
                found = found ? found : find(std::string(stem) + suffix);
        return found;
    }

    /// The file of the longest start of `path` that is a module; the rest names something in it.
    Found moduleIn(std::string_view folder, std::string_view path, std::span<const char* const> suffixes) const {
        for (; !path.empty(); path = folderOf(path))
            for (const char* suffix : suffixes)
                if (const Found found = finder_.at(folder, std::string(path) + suffix))
                    return found;
        return std::nullopt;
    }

    Found pythonModule(std::string_view from, std::string_view name) const {
        constexpr std::array suffixes{"/__init__.py", ".py", ".pyi"};
        const std::size_t dots = std::min(name.find_first_not_of('.'), name.size());
        const std::string path = withSlashes(name.substr(dots), ".");
        const std::vector<std::string_view> folders = foldersAbove(from);
        if (dots > folders.size())
            return std::nullopt;
        if (dots > 0) {
            const Found found = moduleIn(folders[dots - 1], path, suffixes);
            return found ? found : finder_.at(folders[dots - 1], "__init__.py");
        }
        for (const std::string_view folder : folders)
            if (folder.empty() || !finder_.at(folder, "__init__.py"))
                for (const char* root : {"", "src"})
                    if (const Found found =
                            moduleIn(*root ? joinPath(folder, root) : std::string(folder), path, suffixes))
                        return found;
        // A package elsewhere in the project, unless it is part of another.
        const Found package = finder_.endingIn(path.substr(0, path.find('/')) + "/__init__.py", from);
        const std::string_view root = package ? folderOf(folderOf(files_[*package].path)) : "";
        return package && !finder_.at(root, "__init__.py") ? moduleIn(root, path, suffixes) : std::nullopt;
    }

    Found rustModuleFile(std::string_view folder) const {
        for (const char* name : {"mod.rs", "lib.rs", "main.rs"})
            if (const Found found = finder_.at(folder, name))
                return found;
        return finder_.at("", std::string(folder) + ".rs");
    }

    Found rustCrateRoot(std::string_view from, std::string name) const {
        if (name == "crate") {
            for (const std::string_view folder : foldersAbove(from))
                for (const char* root : {"lib.rs", "main.rs"})
                    if (const Found found = finder_.at(folder, root))
                        return found;
        }
        const Found found = finder_.endingIn(name + "/src/lib.rs", from);
        std::ranges::replace(name, '_', '-');
        return found ? found : finder_.endingIn(name + "/src/lib.rs", from);
    }

    Found rustModule(std::string_view from, std::string_view path) const {
        constexpr std::array suffixes{".rs", "/mod.rs"};
        const std::string_view name = workspace::fileName(from);
        const bool owns_folder = name == "mod.rs" || name == "lib.rs" || name == "main.rs";
        std::string_view folder = owns_folder ? folderOf(from) : from.substr(0, from.rfind('.'));
        const std::string_view first = path.substr(0, path.find('/'));
        const auto dropFirst = [&] {
            path.remove_prefix(std::min(path.size(), path.substr(0, path.find('/')).size() + 1));
        };
        if (first == "self" || first == "super") {
            for (; path.starts_with("self/") || path.starts_with("super/"); dropFirst())
                folder = path.starts_with("super/") ? folderOf(folder) : folder;
        } else if (const Found child = moduleIn(folder, path, suffixes)) {
            return child;
        } else if (const Found root = rustCrateRoot(from, std::string(first))) {
            folder = folderOf(files_[*root].path);
            dropFirst();
        } else {
            return std::nullopt;
        }
        const Found found = moduleIn(folder, path, suffixes);
        return found ? found : rustModuleFile(folder);
    }

    void addGoModule(std::string_view path, const Result<std::string>& text) {
        for (const std::string_view line : text ? workspace::splitLines(*text) : std::vector<std::string_view>()) {
            const std::string words = oneLine(line, 1000);
            if (words.starts_with("module "))
                go_modules_.emplace(split(words, " ")[1], folderOf(path));
        }
    }

    void addGoPackage(std::string_view name, std::set<std::size_t>& found) const {
        for (std::string_view module = name; !module.empty(); module = folderOf(module)) {
            const auto root = go_modules_.find(module);
            if (root == go_modules_.end())
                continue;
            const std::string folder = std::string(root->second).append(name.substr(module.size()));
            for (const std::size_t index : finder_.inFolder(std::string_view(folder).substr(folder.starts_with('/'))))
                if (files_[index].path.ends_with(".go") && !files_[index].path.ends_with("_test.go"))
                    found.insert(index);
            return;
        }
    }

    void addMentionedTypes(const IndexedFile& file, std::string_view package, std::set<std::size_t>& found,
                           std::optional<WordHash> only = {}) const {
        if (const auto types = packages_.find(package); types != packages_.end())
            for (const auto& [type, index] : types->second)
                if (type == only.value_or(type) && file.uses->mentions(type))
                    found.insert(index);
    }

    /// `name` is a package, a type in one, or a member of such a type.
    void addImportedTypes(const IndexedFile& file, std::string_view name, std::set<std::size_t>& found) const {
        std::optional<WordHash> type;
        for (std::size_t dot = name.rfind('.'); !packages_.contains(name) && dot != name.npos; dot = name.rfind('.')) {
            type = hashWord(name.substr(dot + 1));
            name = name.substr(0, dot);
        }
        addMentionedTypes(file, name, found, type);
    }

    std::span<const IndexedFile> files_;
    FileFinder finder_;
    std::map<std::string, std::string_view, std::less<>> go_modules_;
    std::map<std::string_view, std::vector<std::pair<WordHash, std::size_t>>> packages_;
};

} // namespace

ImportGraph resolveImports(const workspace::Workspace& workspace, std::span<const IndexedFile> files) {
    const ImportResolver resolver(workspace, files);
    ImportGraph graph(files.size());
    for (std::size_t index = 0; index < files.size(); ++index) {
        if (!files[index].uses)
            continue;
        std::set<std::size_t> found = resolver.importsOf(files[index]);
        found.erase(index);
        graph[index].assign(found.begin(), found.end());
    }
    return graph;
}

} // namespace slop::syntax
