#include "workspace/snapshot.h"

#include "platform/disk.h"
#include "platform/hash.h"

#include <QByteArrayView>
#include <algorithm>
#include <numeric>

namespace slop::workspace {
namespace {

constexpr std::uint64_t capture_batch_bytes = 16 << 20;
constexpr std::size_t capture_batch_files = 4096;

std::set<std::string, std::less<>> unseenPlaces(const Listing& listing) {
    std::set<std::string, std::less<>> places(listing.ignored.begin(), listing.ignored.end());
    for (const Skipped& skipped : listing.skipped)
        places.insert(skipped.path);
    for (const std::string& link : listing.links)
        places.erase(link);
    return places;
}

/// A folder's name may end in a slash.
bool liesIn(const std::set<std::string, std::less<>>& places, std::string_view path) {
    for (std::size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1))
        if (places.contains(path.substr(0, slash)) || places.contains(path.substr(0, slash + 1)))
            return true;
    return places.contains(path);
}

} // namespace

void Drift::append(Drift later) {
    not_covered.merge(later.not_covered);
    lost_some |= later.lost_some;
    for (const auto& [path, file] : later.files) {
        FileRecord& joined = files.try_emplace(path, file).first->second;
        if (joined.after = file.after; joined.before == joined.after)
            files.erase(path);
    }
    for (const std::string& path : not_covered)
        files.erase(path);
}

std::uint64_t largestCovered(const Listing& listing, std::uint64_t budget) {
    std::vector<std::uint64_t> sizes;
    for (const FileStamp& file : listing.files)
        if (file.size <= max_file_bytes)
            sizes.push_back(file.size);
    if (std::reduce(sizes.begin(), sizes.end()) <= budget)
        return max_file_bytes;
    std::ranges::sort(sizes);
    std::uint64_t total = 0;
    return *std::ranges::find_if(sizes, [&](std::uint64_t size) { return (total += size) > budget; }) - 1;
}

void Snapshot::load() {
    if (loaded_)
        return;
    store_.now([&](store::Database& database) {
        database.query("SELECT path, stamp, blob, mode, size FROM snapshot", {}, [&](const store::Row& row) {
            const StoredFile file{row.text(2), static_cast<unsigned>(row.integer(3)), row.integer(4)};
            seen_.emplace_hint(seen_.end(), row.text(0), Seen{static_cast<std::uint64_t>(row.integer(1)), file});
        });
        database.query("SELECT path FROM snapshot_unseen", {},
                       [&](const store::Row& row) { unseen_.insert(row.text(0)); });
    });
    const std::set<std::string, std::less<>> present = blobs_.hashes();
    for (auto& [path, seen] : seen_)
        if (!present.contains(seen.file.blob))
            seen.stamp = 0;
    loaded_ = true;
}

std::vector<FileStamp> Snapshot::suspects(const Listing& listing, Updates& gone) const {
    std::vector<FileStamp> files;
    auto known = seen_.begin();
    for (const FileStamp& file : listing.files) {
        for (; known != seen_.end() && known->first < file.path; ++known)
            gone.try_emplace(known->first);
        const bool was_there = known != seen_.end() && known->first == file.path;
        if (!was_there || file.stamp == 0 || file.stamp != known->second.stamp || known->second.file.blob.empty())
            files.push_back(file);
        std::advance(known, was_there);
    }
    for (; known != seen_.end(); ++known)
        gone.try_emplace(known->first);
    for (const std::string& link : listing.links)
        files.push_back({link});
    return files;
}

void Snapshot::capture(const fs::path& root, std::span<const FileStamp> files, std::uint64_t largest,
                       Updates& updates) {
    const platform::Disk disk(root);
    std::vector<std::string> bytes(files.size());
    std::vector<std::optional<Seen>> found(files.size());
    platform::parallelFor(files.size(), [&](std::size_t index) {
        const FileStamp& file = files[index];
        // A name that is not UTF-8 would not survive in a record.
        const bool keep = file.size <= largest && QByteArrayView(file.path).isValidUtf8();
        auto image = attempt([&] { return keep ? disk.read(file.path, max_file_bytes) : std::nullopt; });
        if (!keep || !image || (*image && (*image)->bytes.size() > largest)) {
            found[index] = Seen{file.stamp, {.size = static_cast<std::int64_t>(file.size)}};
        } else if (*image) {
            const std::string& content = bytes[index] = std::move((*image)->bytes);
            found[index] = Seen{file.stamp, {platform::sha256(content), (*image)->mode, std::ssize(content)}};
        }
    });
    std::vector<store::Blobs::Content> contents;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const auto known = seen_.find(files[index].path);
        const std::optional<Seen>& now = found[index];
        if (now && !now->file.blob.empty())
            contents.push_back({now->file.blob, bytes[index]});
        if (now && known != seen_.end() && known->second.stamp == now->stamp && known->second.file == now->file)
            updates.erase(files[index].path);
        else
            updates[files[index].path] = now;
    }
    blobs_.put(contents);
}

Drift Snapshot::driftOf(const fs::path& root, const Updates& updates) const {
    Drift drift;
    for (const auto& [path, now] : updates) {
        const auto known = seen_.find(path);
        const Seen* was = known == seen_.end() ? nullptr : &known->second;
        const auto still_there = [&, &name = path] {
            std::error_code unreadable;
            const fs::file_type type = fs::symlink_status(root / name, unreadable).type();
            return type != fs::file_type::not_found && type != fs::file_type::directory;
        };
        // Coming into view, or leaving it, is no change to the file.
        if ((!was && (!now || liesIn(unseen_, path))) || (!now && still_there()))
            continue;
        if ((was && was->file.blob.empty()) || (now && now->file.blob.empty())) {
            if (!was || !now || was->file.size != now->file.size || (was->stamp != 0 && was->stamp != now->stamp))
                drift.not_covered.insert(path);
            drift.lost_some |= !now;
        } else if (!was || !now || was->file != now->file) {
            drift.files[path] = {path, was ? std::optional(was->file) : std::nullopt,
                                 now ? std::optional(now->file) : std::nullopt};
        }
    }
    return drift;
}

void Snapshot::save(const Updates& updates, std::set<std::string, std::less<>> unseen) {
    if (updates.empty() && unseen == unseen_)
        return;
    platform::beforeDiskWrite("snapshot");
    store_.now([&](store::Database& database) {
        for (const auto& [path, now] : updates)
            if (now)
                database.run("INSERT OR REPLACE INTO snapshot VALUES (?, ?, ?, ?, ?)",
                             {store::Blob{path}, now->stamp, now->file.blob, now->file.mode, now->file.size});
            else
                database.run("DELETE FROM snapshot WHERE path = ?", {store::Blob{path}});
        if (unseen == unseen_)
            return;
        database.run("DELETE FROM snapshot_unseen");
        for (const std::string& path : unseen)
            database.run("INSERT INTO snapshot_unseen VALUES (?)", {store::Blob{path}});
    });
    for (const auto& [path, now] : updates)
        if (now)
            seen_[path] = *now;
        else
            seen_.erase(path);
    unseen_ = std::move(unseen);
}

Drift Snapshot::refresh(const Workspace& workspace, const Listing& listing, std::uint64_t budget,
                        const std::atomic<bool>& cancelled) {
    load();
    Updates updates;
    const std::vector<FileStamp> files = suspects(listing, updates);
    const std::uint64_t largest = files.empty() ? 0 : largestCovered(listing, budget);
    for (std::span<const FileStamp> rest = files; !rest.empty();) {
        if (cancelled)
            throw Failure(ErrorCode::Unavailable, "The project is closing.");
        std::size_t count = 0;
        for (std::uint64_t bytes = 0;
             count < std::min(rest.size(), capture_batch_files) && bytes < capture_batch_bytes;)
            bytes += rest[count++].size;
        capture(workspace.root(), rest.first(count), largest, updates);
        rest = rest.subspan(count);
    }
    Drift drift = driftOf(workspace.root(), updates);
    std::set<std::string, std::less<>> unseen = unseenPlaces(listing);
    for (const std::string& place : unseen_)
        if (std::error_code absent;
            !unseen.contains(place) && !fs::exists(fs::symlink_status(workspace.root() / place, absent))) {
            drift.not_covered.insert(place);
            drift.lost_some = true;
        }
    save(updates, std::move(unseen));
    return drift;
}

std::vector<StoredFile> Snapshot::files() {
    load();
    std::vector<StoredFile> files;
    for (const auto& [path, seen] : seen_)
        if (!seen.file.blob.empty())
            files.push_back(seen.file);
    return files;
}

} // namespace slop::workspace
