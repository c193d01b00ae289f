#pragma once

#include "gate/timeline.h"
#include "protocol/bus.h"
#include "workspace/project.h"

namespace slop::gate {

/// The Timeline as the event loop sees it: one job at a time, in order, off the loop. Handles the commands of
/// protocol/changes.h.
class History : public QObject {
public:
    /// Restores what a crash left half written before it returns.
    History(Bus& bus, store::Store& store, const store::Configuration& configuration,
            const workspace::Project& project);
    ~History() override;

    /// Runs `work(Timeline&)`, publishes what it changed, then calls `done` with its Result.
    template <class Work, class Finish>
    void run(QObject* receiver, Work work, Finish done) {
        platform::runOn(
            lane_, this,
            [this, surroundings = surroundings(), work = std::move(work)]() mutable {
                timeline_.setSurroundings(std::move(surroundings));
                auto result = attempt([&] { return work(timeline_); });
                return std::pair(std::move(result), timeline_.takeNews());
            },
            [this, alive = QPointer<QObject>(receiver), done = std::move(done)](auto finished) mutable {
                publish(finished->second);
                if (alive)
                    done(std::move(finished->first));
            });
    }

    /// Cuts a snapshot short, and waits for the job in hand.
    void close();

private:
    Surroundings surroundings() const;
    void publish(const Timeline::News& news);
    void handleCommands();

    Bus& bus_;
    store::Store& store_;
    const store::Configuration& configuration_;
    const workspace::Project& project_;
    std::atomic<bool> closing_{false};
    Timeline timeline_;
    QThreadPool lane_;
};

} // namespace slop::gate
