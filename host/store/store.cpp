#include "store/store.h"

#include "platform/lock.h"

#include <QScopeGuard>
#include <algorithm>

namespace slop::store {
namespace {

struct SchemaStep {
    int version;
    const char* sql;
};

constexpr SchemaStep schema_steps[] = {
#include "schema_steps.inc"
};
constexpr int format_version = std::ranges::max(schema_steps, {}, &SchemaStep::version).version;

void upgrade(Database& database, const fs::path& folder) {
    const std::int64_t found = *database.integer("PRAGMA user_version");
    if (found > format_version)
        throw Failure(ErrorCode::Conflict, "The store in " + folder.string() + " has format " + std::to_string(found) +
                                               ", from a later release. Upgrade Manual Slop to open it.");
    for (std::int64_t version = found + 1; version <= format_version; ++version)
        database.transaction([&] {
            for (const SchemaStep& step : schema_steps)
                if (step.version == version)
                    database.script(step.sql);
            database.script(("PRAGMA user_version = " + std::to_string(version)).c_str());
        });
}

void hold(QLockFile& lock, const fs::path& project, const fs::path& folder) {
    if (platform::takeLock(lock))
        return;
    qint64 pid = 0;
    QString machine;
    QString program;
    if (lock.error() != QLockFile::LockFailedError || !lock.getLockInfo(&pid, &machine, &program))
        throw Failure(ErrorCode::Failed, "Cannot lock " + folder.string() + ". Is the disk full or read-only?");
    throw Failure(ErrorCode::Conflict, project.string() + " is open in " + program.toStdString() + " (process " +
                                           std::to_string(pid) + "). Use that one, or close it first.");
}

} // namespace

Store::Store(const fs::path& project)
    : folder_(platform::dataDir() / "projects" / platform::projectKey(project)),
      lock_(platform::toQString(folder_ / "lock")) {
    if (fs::create_directories(folder_))
        fs::permissions(folder_, fs::perms::owner_all);
    hold(lock_, project, folder_);
    upgrade(database_.emplace(folder_ / "store.sqlite"), folder_);
    thread_.setMaxThreadCount(1);
}

Store::~Store() {
    drain();
}

void Store::transact(const std::function<void(Database&)>& work, Durability durability) {
    const std::scoped_lock lock(mutex_);
    const auto relax = qScopeGuard([&] {
        if (durability == Durability::Power)
            std::ignore = attempt([&] { database_->script("PRAGMA synchronous = NORMAL"); });
    });
    if (durability == Durability::Power)
        database_->script("PRAGMA synchronous = FULL");
    database_->transaction([&] { work(*database_); });
}

} // namespace slop::store
