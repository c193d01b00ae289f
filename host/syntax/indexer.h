#pragma once

#include "protocol/bus.h"
#include "protocol/code_index.h"
#include "syntax/index.h"
#include "workspace/project.h"

namespace slop::syntax {

/// Fills the index in the background, and handles the /api/syntax commands.
class Indexer : public QObject {
public:
    Indexer(Bus& bus, const Index& index, const workspace::Project& project);

    /// Starts a little later, so that it does not slow the window's first paint.
    void startSoon();
    void stop() { cancelled_ = true; }

private:
    void refresh();
    void finish(const Result<>& result);
    void report(const IndexProgress& progress);

    Bus& bus_;
    const Index& index_;
    const workspace::Project& project_;
    IndexProgress progress_;
    /// Who waits for the pass under way, and who for the next, which sees what changed since this one began.
    std::vector<Done<IndexProgress>> waiting_;
    std::vector<Done<IndexProgress>> waiting_for_next_;
    std::atomic<bool> cancelled_ = false;
};

} // namespace slop::syntax
