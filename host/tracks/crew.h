#pragma once

#include "tracks/worker.h"

#include <set>

namespace slop::tracks {

/// Every worker, of whatever tier, and the pause that holds for them all. Handles the worker commands.
class Crew : public QObject {
    Q_OBJECT
public:
    explicit Crew(const Parts& parts);

    const Parts& parts() const { return parts_; }
    bool paused() const { return paused_; }

    Assignment assignment(const Origin& origin, bool is_retry = false) const {
        return assignmentFor(parts_, origin, is_retry, discussion_model_);
    }
    /// The worker is disposed of after its ended().
    Worker& hire(Assignment assignment, int attempt = 1);
    /// `done` follows once it has ended; at once if it had.
    void kill(const std::string& uid, Done<> done);

    /// Two merges of one file are never in the inbox together: approving the first would make the second stale.
    bool claimForMerge(const std::vector<std::string>& paths);
    void releaseFromMerge(const std::vector<std::string>& paths);

signals:
    void pauseChanged();
    void mergeEnded();

private:
    void setPaused(bool paused);
    void retire(Worker& worker);
    std::string spawn(const SpawnWorker& command);
    /// Running workers and those in the store, oldest first: all of them, or the one with this uid.
    void list(const std::optional<std::string>& uid, bool brief, Done<std::vector<WorkerInfo>> done);

    Parts parts_;
    std::map<std::string, Worker*> running_;
    std::set<std::string> merging_;
    /// For when no model is configured, as in the demo.
    std::string discussion_model_;
    bool paused_ = false;
};

} // namespace slop::tracks
