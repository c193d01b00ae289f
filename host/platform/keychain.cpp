#include "platform/keychain.h"

#include "platform/hash.h"
#include "platform/paths.h"

#include <fstream>
#include <qt6keychain/keychain.h>

namespace slop::platform {
namespace {

/// An empty file, which says that the keychain has this account.
fs::path secretMarker(const std::string& account) {
    return dataDir() / "keychain" / sha256(account);
}

Error keychainError(const QKeychain::Job& job) {
    return {job.error() == QKeychain::EntryNotFound ? ErrorCode::NotFound : ErrorCode::Unavailable,
            "The system keychain answered: " + job.errorString().toStdString() + "."};
}

/// The job deletes itself.
template <class Job>
Job* keychainJob(const std::string& account) {
    auto* job = new Job("Manual Slop");
    job->setKey(QString::fromStdString(account));
    return job;
}

void markSecret(const std::string& account, bool present) {
    const fs::path marker = secretMarker(account);
    if (!present)
        return std::ignore = fs::remove(marker), void();
    fs::create_directories(marker.parent_path());
    if (!std::ofstream(marker))
        throw Failure(ErrorCode::Failed, "Cannot write " + marker.string() + ".");
}

} // namespace

bool hasSecret(const std::string& account) {
    std::error_code unreadable;
    return fs::exists(secretMarker(account), unreadable);
}

void readSecret(const std::string& account, QObject* receiver, Done<std::string> done) {
    auto* job = keychainJob<QKeychain::ReadPasswordJob>(account);
    QObject::connect(job, &QKeychain::Job::finished, receiver, [job, done = std::move(done)] {
        done(job->error() ? Result<std::string>(keychainError(*job)) : job->textData().toStdString());
    });
    job->start();
}

void writeSecret(const std::string& account, const std::string& secret, QObject* receiver, Done<> done) {
    const bool present = !secret.empty();
    QKeychain::Job* job = nullptr;
    if (present) {
        auto* write = keychainJob<QKeychain::WritePasswordJob>(account);
        write->setTextData(QString::fromStdString(secret));
        job = write;
    } else {
        job = keychainJob<QKeychain::DeletePasswordJob>(account);
    }
    QObject::connect(job, &QKeychain::Job::finished, receiver, [job, account, present, done = std::move(done)] {
        const bool failed = job->error() && (present || job->error() != QKeychain::EntryNotFound);
        done(failed ? keychainError(*job) : attempt([&] { markSecret(account, present); }));
    });
    job->start();
}

} // namespace slop::platform
