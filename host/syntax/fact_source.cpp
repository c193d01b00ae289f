#include "syntax/fact_source.h"

#include "platform/hash.h"

namespace slop::syntax {

using platform::quickHash;
using workspace::FileStamp;
using workspace::Workspace;

FactSource::FactSource(const fs::path& project)
    : project_(project), cache_(platform::cacheDir() / "index" / (platform::projectKey(project) + ".sqlite")) {}

Cache::Sighting FactSource::sightingOf(const Workspace& workspace, const FileStamp& file) const {
    const bool lasting = workspace.root().native() == project_.native();
    // A file that was let through under one policy is read and screened again under another.
    Cache::Key stamp = file.stamp ^ languages_.require(file.path).fingerprint();
    for (const std::string& allowed : workspace.policy().allowed_secrets)
        stamp = quickHash(allowed, stamp);
    return {quickHash(file.path, lasting ? 0 : fs::hash_value(workspace.root())), file.stamp ? stamp : 0, lasting};
}

Views FactSource::views(const Workspace& workspace, const FileStamp& file) {
    const Cache::Sighting sighting = sightingOf(workspace, file);
    if (const std::optional<Cache::Key> content = cache_.contentAt(sighting))
        if (Cache::Record record = cache_.find(*content, Cache::Kind::Views))
            return ++hits_, unpackViews(std::move(record));
    const Language& language = languages_.require(file.path);
    const std::string text = *workspace.readText(file.path);
    const Cache::Key content = quickHash(text, language.fingerprint());
    cache_.remember(sighting, content);
    return views(language, text, content);
}

Views FactSource::views(const Language& language, std::string_view text) {
    return views(language, text, quickHash(text, language.fingerprint()));
}

Views FactSource::views(const Language& language, std::string_view text, Cache::Key content) {
    Cache::Record record = cache_.find(content, Cache::Kind::Views);
    ++(record ? hits_ : misses_);
    if (!record) {
        record = std::make_shared<const std::string>(packViews(readStructure(language, text, Reading::Quick), text));
        cache_.add(content, Cache::Kind::Views, record);
    }
    return unpackViews(std::move(record));
}

FactSource::SharedUses FactSource::hold(Cache::Key place, Cache::Key content, Uses uses) {
    const std::scoped_lock lock(loaded_mutex_);
    return (loaded_[place] = {content, std::make_shared<const Uses>(std::move(uses))}).uses;
}

FactSource::SharedUses FactSource::cachedUses(Cache::Key place, Cache::Key content) {
    {
        const std::scoped_lock lock(loaded_mutex_);
        if (const auto found = loaded_.find(place); found != loaded_.end() && found->second.content == content)
            return ++hits_, found->second.uses;
    }
    const Cache::Record record = cache_.find(content, Cache::Kind::Uses);
    hits_ += record != nullptr;
    return record ? hold(place, content, unpackUses(*record)) : nullptr;
}

FactSource::SharedUses FactSource::knownUses(const Workspace& workspace, const FileStamp& file) {
    const std::optional<Cache::Key> content = cache_.contentAt(sightingOf(workspace, file));
    return content ? cachedUses(quickHash(file.path), *content) : nullptr;
}

FactSource::SharedUses FactSource::uses(const Workspace& workspace, const FileStamp& file, std::string_view text) {
    const Language& language = languages_.require(file.path);
    const Cache::Key content = quickHash(text, language.fingerprint());
    cache_.remember(sightingOf(workspace, file), content);
    if (SharedUses known = cachedUses(quickHash(file.path), content))
        return known;
    ++misses_;
    Analysis analysis = analyse(language, text);
    cache_.add(content, Cache::Kind::Views, std::make_shared<const std::string>(std::move(analysis.packed_views)));
    cache_.add(content, Cache::Kind::Uses, std::make_shared<const std::string>(packUses(analysis.uses)));
    return hold(quickHash(file.path), content, std::move(analysis.uses));
}

IndexedFile FactSource::indexed(const Workspace& workspace, const FileStamp& file) {
    const Language* language = languages_.forPath(file.path);
    if (!language)
        return {file.path};
    const Result<SharedUses> found = attempt([&] {
        const SharedUses known = knownUses(workspace, file);
        return known ? known : uses(workspace, file, *workspace.readText(file.path));
    });
    return found ? IndexedFile{file.path, language, *found} : IndexedFile{file.path};
}

void FactSource::keepOnly(const Workspace& workspace, Index::Files files) {
    std::unordered_set<Cache::Key> places;
    for (const FileStamp& file : files)
        places.insert(sightingOf(workspace, file).place);
    cache_.keepOnly(places);
    const std::scoped_lock lock(loaded_mutex_);
    std::erase_if(loaded_, [&](const auto& entry) { return !places.contains(entry.first); });
}

} // namespace slop::syntax
