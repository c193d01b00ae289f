#include "context/sources.h"

#include "syntax/index.h"
#include "workspace/glob.h"
#include "workspace/text.h"

#include <algorithm>
#include <set>

namespace slop::context {
namespace {

using workspace::FileStamp;
using workspace::Workspace;

class SourceFinder {
public:
    SourceFinder(const Workspace& workspace, const syntax::Index& index) : workspace_(workspace), index_(index) {}

    void addItem(const ContextItem& item, const std::vector<std::string>& approved) {
        const std::shared_ptr<const Workspace> outside = outsideWorkspace(workspace_, item.path, approved);
        const Workspace& where = outside ? *outside : workspace_;
        const auto shown = [&](const std::string& path) { return outside ? outside->absolute(path) : path; };
        const View view = viewOfItem(item);
        Result<workspace::GlobMatches> matches = workspace::expandGlob(where, item.path);
        if (view == View::Off)
            skipped_.erase(item.path);
        if (!matches || (matches->files.empty() && matches->skipped.empty())) {
            if (view != View::Off)
                addUnmatched(item.path, where, matches);
            return;
        }
        for (FileStamp& file : matches->files) {
            const std::string path = shown(file.path);
            found_[path] = {path, outside, std::move(file), view, matches->named ? Priority::Named : Priority::Matched,
                            &item};
        }
        for (Skipped& skipped : matches->skipped) {
            skipped.path = shown(skipped.path);
            if (view == View::Off)
                skipped_.erase(skipped.path);
            else
                skipped_[skipped.path] = skipped;
        }
    }

    /// The project's AGENTS.md, and those in the folders above the chosen files.
    void addInstructions() {
        std::set<std::string_view> folders{""};
        for (const auto& [path, source] : found_)
            for (std::size_t slash = path.find('/');
                 !source.outside && source.view != View::Off && slash != std::string::npos;
                 slash = path.find('/', slash + 1))
                folders.insert(std::string_view(path).substr(0, slash));
        for (const std::string_view folder : folders) {
            const std::string name = workspace::joinPath(folder, "AGENTS.md");
            if (platform::FolderItem item; platform::inspectFile(workspace_.absolute(name), item))
                continue;
            const Result<FileStamp> file =
                attempt([&] { return workspace_.stamp(*workspace_.resolve(name, workspace::Access::Read)); });
            if (!file) {
                skipped_[name] = {name, file.error().message};
                continue;
            }
            Source& source = found_.try_emplace(file->path, Source{file->path, nullptr, *file}).first->second;
            if (source.priority != Priority::Named && source.view != View::Off)
                source.view = View::Full;
            source.priority = Priority::Instructions;
            skipped_.erase(name);
        }
    }

    void addImports(const std::vector<FileStamp>& all) {
        std::vector<FileStamp> chosen;
        for (const auto& [path, source] : found_)
            if (!source.outside && source.view != View::Off)
                chosen.push_back(source.file);
        for (const auto& [importer, imported] : index_.dependencies(workspace_, chosen, all))
            for (const std::string& path : imported)
                if (const auto file = std::ranges::lower_bound(all, path, std::less(), &FileStamp::path);
                    file != all.end())
                    found_.try_emplace(file->path,
                                       Source{file->path, nullptr, *file, View::Skeleton, Priority::Import});
    }

    void addMap(const std::vector<FileStamp>& all) {
        for (const FileStamp& file : all)
            found_.try_emplace(file.path,
                               Source{file.path, nullptr, file, index_.knows(file.path) ? View::Skeleton : View::Listed,
                                      Priority::Map});
    }

    Sources take() {
        Sources sources{.unmatched = unmatched_};
        for (const bool instructions : {true, false})
            for (auto& [path, source] : found_)
                if (source.view != View::Off && (source.priority == Priority::Instructions) == instructions)
                    sources.files.push_back(std::move(source));
        for (auto& [path, skipped] : skipped_)
            sources.skipped.push_back(std::move(skipped));
        return sources;
    }

private:
    void addUnmatched(const std::string& path, const Workspace& where, const Result<workspace::GlobMatches>& matches) {
        const bool secret = !matches && matches.error().message == workspace::withheldByName(path).reason;
        const Result<std::string> resolved = where.resolve(path, workspace::Access::Read);
        const bool empty_folder = resolved && where.isFolder(*resolved);
        skipped_[path] = {path,
                          !matches       ? matches.error().message
                          : empty_folder ? path + " holds no file that git does not ignore."
                                         : "No file matches " + path + ".",
                          secret};
        unmatched_ += secret || empty_folder ? 0 : 1;
    }

    const Workspace& workspace_;
    const syntax::Index& index_;
    std::map<std::string, Source> found_;
    std::map<std::string, Skipped> skipped_;
    std::size_t unmatched_ = 0;
};

} // namespace

View viewOfItem(const ContextItem& item) {
    return item.view.value_or(!item.symbols.empty() ? View::Symbols : !item.slices.empty() ? View::Slices : View::Full);
}

std::shared_ptr<const Workspace> outsideWorkspace(const Workspace& project, const std::string& path,
                                                  const std::vector<std::string>& approved) {
    if (approved.empty() || !fs::path(path).is_absolute())
        return nullptr;
    // Links are followed first, so that none leads out of an approved folder.
    std::error_code unreadable;
    const std::string real = fs::weakly_canonical(path, unreadable).generic_string();
    const auto holds = [&](const std::string& folder) { return workspace::isWithin(real, folder); };
    if (holds(project.absolute({})) || std::ranges::none_of(approved, holds))
        return nullptr;
    return std::make_shared<const Workspace>(fs::path(real).root_path(), project.policy());
}

Sources findSources(const Workspace& workspace, const syntax::Index& index, const Request& request) {
    SourceFinder finder(workspace, index);
    for (const ContextItem& item : request.items)
        finder.addItem(item, request.outside);
    if (request.agents_md)
        finder.addInstructions();
    const bool imports = request.import_skeletons && !request.items.empty();
    const workspace::Listing all = imports || request.ranked_map ? *workspace.list() : workspace::Listing();
    if (imports)
        finder.addImports(all.files);
    if (request.ranked_map)
        finder.addMap(all.files);
    return finder.take();
}

std::vector<FileStamp> projectFiles(const std::vector<Source>& sources) {
    std::vector<FileStamp> files;
    for (const Source& source : sources)
        if (!source.outside)
            files.push_back(source.file);
    return files;
}

} // namespace slop::context
