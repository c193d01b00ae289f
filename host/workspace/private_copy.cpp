#include "workspace/private_copy.h"

#include "platform/disk.h"
#include "platform/hash.h"
#include "platform/lock.h"
#include "protocol/json.h"
#include "workspace/diff.h"
#include "workspace/merge.h"

#include <QFile>
#include <algorithm>
#include <set>

namespace slop::workspace {
namespace {

constexpr int copy_id_bytes = 6;
constexpr const char* copy_manifest = "manifest.json";
constexpr const char* copy_originals = "originals";
constexpr const char* copy_borrowed = "borrowed.json";

/// Other ignored folders hold build output, which a worker has to be able to write, or the user's own data.
constexpr std::string_view dependency_folders[] = {
    "node_modules", "bower_components", "vendor", "third_party",    "external",        "deps",
    "Pods",         ".bundle",          ".yarn",  "__pypackages__", "vcpkg_installed",
};

constexpr std::string_view output_folders[] = {"build", "cmake-build", "dist",    "target",     "out",
                                               "obj",   "coverage",    "htmlcov", "__pycache__"};
constexpr std::size_t most_ignored_sources = 100;

fs::path copiesOf(const Workspace& project) {
    return platform::dataDir() / "copies" / platform::projectKey(project.root());
}

[[noreturn]] void refuseCopyFile(const QFile& file) {
    throw Failure(ErrorCode::Failed, "Cannot use " + file.fileName().toStdString() +
                                         " for a private copy: " + file.errorString().toStdString() + ".");
}

void openCopyFile(QFile& file, const fs::path& path, QIODevice::OpenMode mode) {
    file.setFileName(platform::toQString(path));
    if (!file.open(mode | QIODevice::Unbuffered))
        refuseCopyFile(file);
}

void appendTo(QFile& file, std::string_view bytes) {
    if (file.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
        refuseCopyFile(file);
}

void writeCopyFile(const fs::path& path, std::string_view bytes) {
    fs::create_directories(path.parent_path());
    QFile file;
    openCopyFile(file, path, QIODevice::WriteOnly);
    appendTo(file, bytes);
}

template <class Value>
Value readCopyRecord(const fs::path& path) {
    QFile file;
    openCopyFile(file, path, QIODevice::ReadOnly);
    return *fromJsonText<Value>(file.readAll().toStdString());
}

unsigned modeOfFile(const fs::path& path) {
    return static_cast<unsigned>(fs::status(path).permissions() & fs::perms::all);
}

/// A worker can put a link where a file or a folder was, and we are not confined, so no link is followed.
Version plainFile(const Workspace& workspace, const std::string& path) {
    const Result<std::string> resolved = workspace.resolve(path, Access::Read);
    std::error_code error;
    if (!resolved || *resolved != path || !fs::is_regular_file(workspace.root() / path, error))
        return std::nullopt;
    return *workspace.readResolved(path);
}

bool isGeneratedFolder(const fs::path& folder) {
    const std::string name = folder.filename().string();
    const auto named = [&](std::string_view output) {
        return name == output || name.starts_with(std::string(output) + "-");
    };
    return name.starts_with('.') || name.ends_with(".egg-info") || std::ranges::any_of(output_folders, named) ||
           std::ranges::count(dependency_folders, name) > 0;
}

/// A broad ignore rule such as lib/ can cover a worker's new source, which must not vanish with the copy.
std::vector<std::string> ignoredSources(const Workspace& copy, const Listing& listing) {
    std::vector<std::string> sources;
    for (const std::string& ignored : listing.ignored) {
        std::vector<FileStamp> files{{ignored}};
        if (ignored.ends_with('/')) {
            const fs::path folder = fs::path(ignored).parent_path();
            files = isGeneratedFolder(folder) ? std::vector<FileStamp>() : copy.list(folder.generic_string())->files;
        }
        if (files.size() <= most_ignored_sources)
            for (const FileStamp& file : files)
                if (const auto bytes = attempt([&] { return plainFile(copy, file.path); });
                    bytes && *bytes && !isBinary(**bytes))
                    sources.push_back(file.path);
    }
    return sources;
}

} // namespace

PrivateCopy::PrivateCopy(const fs::path& folder) : folder_(folder), lock_(platform::toQString(folder) + ".lock") {
    if (!platform::takeLock(lock_))
        throw Failure(ErrorCode::Conflict, "The copy " + folder.filename().string() + " is in use.");
    fs::create_directories(folder / "project");
    workspace_ = std::make_shared<const Workspace>(fs::canonical(folder / "project"));
}

std::shared_ptr<const PrivateCopy> PrivateCopy::create(const Workspace& project, const std::string& label,
                                                       const std::atomic<bool>* cancelled,
                                                       const std::vector<std::string>& targets) {
    fs::create_directories(copiesOf(project));
    fs::permissions(copiesOf(project), fs::perms::owner_all);
    const std::shared_ptr<PrivateCopy> copy(new PrivateCopy(copiesOf(project) / platform::randomHex(copy_id_bytes)));
    copy->manifest_.label = label;
    for (const std::string& target : targets)
        if (const Result<std::string> path = project.resolve(target, Access::Write))
            copy->manifest_.targets.push_back(*path);
    if (const Result<> filled = attempt([&] { copy->fill(project, cancelled); }); !filled) {
        copy->discard();
        filled.check();
    }
    return copy;
}

std::set<std::string> PrivateCopy::pathsOf(const Listing& listing) const {
    std::set<std::string> paths;
    for (const FileStamp& file : listing.files)
        paths.insert(file.path);
    for (const std::string& path : manifest_.targets)
        if (const Result<std::string> own = workspace_->resolve(path, Access::Write); own && *own == path)
            paths.insert(path);
    return paths;
}

void PrivateCopy::fill(const Workspace& project, const std::atomic<bool>* cancelled) {
    const Listing listing = *project.list({}, cancelled);
    link(project, listing);
    for (const Skipped& skipped : listing.skipped)
        if (!fs::is_symlink(workspace_->root() / skipped.path))
            skipped_.push_back(skipped);
    QFile originals;
    openCopyFile(originals, folder_ / copy_originals, QIODevice::WriteOnly);
    for (const std::string& path : pathsOf(listing)) {
        if (cancelled && *cancelled)
            throw Failure(ErrorCode::Failed, "Cancelled.");
        const Result<std::string> bytes = project.readResolved(path);
        // A command in the copy runs unasked, so even a secret that the user lets through stays out.
        const Result<> allowed = !bytes                       ? bytes.error()
                                 : workspace_->isSecret(path) ? Error{ErrorCode::Forbidden, "It is a secret file."}
                                                              : workspace_->screen(path, *bytes);
        if (!allowed) {
            if (fs::is_regular_file(project.root() / path))
                skipped_.push_back({path, allowed.error().message});
            continue;
        }
        const unsigned mode = modeOfFile(project.root() / path);
        writeCopyFile(workspace_->root() / path, *bytes);
        fs::permissions(workspace_->root() / path, static_cast<fs::perms>(mode));
        manifest_.files[path] = {originals.pos(), std::ssize(*bytes), mode};
        appendTo(originals, *bytes);
    }
    writeCopyFile(folder_ / copy_manifest, dumpJson(toJson(manifest_)));
}

void PrivateCopy::link(const Workspace& project, const Listing& listing) const {
    const auto add = [this](const fs::path& path, const fs::path& target) {
        fs::create_directories((workspace_->root() / path).parent_path());
        fs::create_symlink(target, workspace_->root() / path);
    };
    for (const std::string& path : listing.links)
        if (const fs::path target = fs::read_symlink(project.root() / path);
            target.is_relative() && project.resolve(path, Access::Read))
            add(path, target);
    std::vector<std::string> borrowed;
    for (const std::string& ignored : listing.ignored) {
        const fs::path path = fs::path(ignored).parent_path();
        if (ignored.ends_with('/') && (std::ranges::count(dependency_folders, path.filename().string()) > 0 ||
                                       fs::exists(project.root() / path / "pyvenv.cfg")))
            add(path, borrowed.emplace_back((project.root() / path).string()));
    }
    writeCopyFile(folder_ / copy_borrowed, dumpJson(borrowed));
}

std::shared_ptr<const PrivateCopy> PrivateCopy::open(const Workspace& project, const std::string& id) {
    const fs::path folder = copiesOf(project) / id;
    if (!std::ranges::all_of(id, [](unsigned char c) { return std::isxdigit(c); }) ||
        !fs::exists(folder / copy_manifest))
        throw Failure(ErrorCode::NotFound, "There is no kept work `" + id + "`.");
    const std::shared_ptr<PrivateCopy> copy(new PrivateCopy(folder));
    copy->manifest_ = readCopyRecord<Manifest>(folder / copy_manifest);
    return copy;
}

std::vector<KeptWork> PrivateCopy::kept(const Workspace& project) {
    std::vector<KeptWork> kept;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(copiesOf(project), error)) {
        if (!entry.is_directory(error))
            continue;
        KeptWork work{.id = entry.path().filename().string()};
        const Result<> examined = attempt([&] {
            if (!fs::exists(entry.path() / copy_manifest))
                return PrivateCopy(entry.path()).discard();
            const std::shared_ptr<const PrivateCopy> copy = open(project, work.id);
            work.label = copy->label();
            work.folder = copy->workspace()->root().string();
            for (const FileChange& change : copy->changes())
                work.paths.push_back(change.path);
            if (work.paths.empty())
                copy->discard();
        });
        // A copy that cannot be compared still holds somebody's work.
        if (examined ? !work.paths.empty() : !work.folder.empty())
            kept.push_back(std::move(work));
    }
    std::ranges::sort(kept, {}, &KeptWork::label);
    return kept;
}

std::vector<fs::path> PrivateCopy::borrowedFolders(const fs::path& root) {
    const fs::path record = root.parent_path() / copy_borrowed;
    const auto folders =
        fs::exists(record) ? readCopyRecord<std::vector<std::string>>(record) : std::vector<std::string>();
    return {folders.begin(), folders.end()};
}

std::vector<FileChange> PrivateCopy::changes() const {
    const Listing listing = *workspace_->list();
    std::set<std::string> paths = pathsOf(listing);
    for (std::string& path : ignoredSources(*workspace_, listing))
        paths.insert(std::move(path));
    for (const auto& [path, original] : manifest_.files)
        paths.insert(path);
    QFile originals;
    openCopyFile(originals, folder_ / copy_originals, QIODevice::ReadOnly);
    std::vector<FileChange> changes;
    for (const std::string& path : paths) {
        FileChange change{.path = path, .after = plainFile(*workspace_, path)};
        const auto original = manifest_.files.find(path);
        if (original != manifest_.files.end()) {
            originals.seek(original->second.offset);
            change.before = originals.read(original->second.size).toStdString();
            if (std::ssize(*change.before) != original->second.size)
                refuseCopyFile(originals);
        }
        constexpr auto executable = static_cast<unsigned>(fs::perms::owner_exec);
        if (const unsigned mode = change.after ? modeOfFile(workspace_->root() / path) : 0;
            change.after && (change.before ? mode != original->second.mode : (mode & executable) != 0))
            change.mode = mode;
        if (change.before != change.after || change.mode)
            changes.push_back(std::move(change));
    }
    return changes;
}

CopyMerge PrivateCopy::mergeInto(const Workspace& project) const {
    CopyMerge merged;
    for (FileChange& change : changes()) {
        const auto refuse = [&](const std::string& why) {
            throw Failure(ErrorCode::Conflict, change.path + " cannot be merged: in the project it " + why +
                                                   ". Remove it from " + workspace_->root().string() +
                                                   " to merge the rest.");
        };
        if (const std::string real = *project.resolve(change.path, Access::Write); real != change.path) {
            // `sed -i` turns a link into a second copy of its target, whose own change says it all.
            if (change.after == plainFile(*workspace_, real))
                continue;
            refuse("leads through a link");
        }
        Version now = plainFile(project, change.path);
        if (now && !workspace_->screen(change.path, *now))
            refuse("holds a secret");
        Merged result = merge(change.before, change.after, now);
        if (result.conflict)
            merged.conflicts.push_back(change.path);
        change.before = std::move(now);
        change.after = std::move(result.bytes);
        if (change.before != change.after || (change.after && change.mode))
            merged.changes.push_back(std::move(change));
    }
    return merged;
}

std::shared_ptr<const PrivateCopy> PrivateCopy::rebase(const Workspace& project, const CopyMerge& merge) const {
    std::shared_ptr<const PrivateCopy> next = create(project, label(), nullptr, manifest_.targets);
    for (const FileChange& change : merge.changes) {
        const fs::path path = next->workspace()->root() / *next->workspace()->resolve(change.path, Access::Write);
        if (change.after)
            writeCopyFile(path, *change.after);
        else
            fs::remove(path);
        if (change.after && change.mode)
            fs::permissions(path, static_cast<fs::perms>(*change.mode));
    }
    discard();
    return next;
}

void PrivateCopy::discard() const {
    // Without its manifest, a copy that is only half deleted cannot be taken for work that deletes files.
    fs::remove(folder_ / copy_manifest);
    platform::removeTree(folder_);
}

} // namespace slop::workspace
