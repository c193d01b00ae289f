#pragma once

#include "agent/discussions/active_discussion.h"
#include "agent/discussions/revisions.h"

namespace slop::agent {

/// Handles the discussion commands, in the order in which they arrive.
class Discussions : public QObject {
public:
    explicit Discussions(DiscussionParts parts);

    /// Opens the discussion that was active last, ahead of the first command that needs it.
    void load();

private:
    /// Gets the function that lets the next job start.
    using Job = std::function<void(const std::function<void()>& release)>;
    enum class Holds { UntilAnswered, UntilStarted };

    template <class Command, class Handler>
    void handleInOrder(Handler handler, Holds holds = Holds::UntilAnswered);
    void enqueue(Job job);
    void runJobs();

    void handleTurns();
    void handleRevisions();
    void handleCatalogue();
    void branch(const std::string& reason, History history, Done<> done);
    void open(std::function<archive::Stored(store::Database&)> choose, const Done<DiscussionInfo>& done);
    void summarise(const Done<TextReply>& done);

    DiscussionParts parts_;
    ActiveDiscussion active_;
    NewId new_id_;
    QPointer<Turn> summary_;
    std::deque<Job> jobs_;
    bool job_open_ = false;
    bool running_jobs_ = false;
};

} // namespace slop::agent
