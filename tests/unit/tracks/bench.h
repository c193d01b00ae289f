#pragma once

#include "protocol/approvals.h"
#include "protocol/plans.h"
#include "protocol/workers.h"
#include "runtime/host.h"
#include "support/model_server.h"
#include "support/scratch.h"
#include "support/test.h"

namespace slop::test {

inline Ticket ticket(const std::string& id, std::vector<std::string> needs = {},
                     std::optional<std::string> verify = {}) {
    return {
        .id = id, .title = "Do " + id, .prompt = "JOB", .depends_on = std::move(needs), .verify = std::move(verify)};
}

/// The id of the ticket that a worker was asked to do; empty for the other tiers.
inline std::string ticketOf(const ModelQuestion& question) {
    const QString first = QString::fromStdString(question.user_texts.at(0));
    return first.section("# Ticket ", 1).section(':', 0, 0).toStdString();
}

inline ModelAnswer writesItsFile(const ModelQuestion& question) {
    const std::string id = ticketOf(question);
    return question.step == 0 && !id.empty() ? callTool("write_file", {{"path", id + ".txt"}, {"content", id}})
                                             : ModelAnswer{"done"};
}

/// A host on a scratch project with a scripted model.
struct TrackBench {
    explicit TrackBench(ModelScript script = writesItsFile, const Tree& files = {}, const std::string& config = {})
        : model(std::move(script)) {
        scratch.configure(model.config() + config);
        scratch.write(files);
        restart();
    }

    void restart() {
        host.reset();
        host.emplace(bus, scratch.project()).serve();
    }

    std::string start(std::vector<Ticket> tickets, ReviewMode review = ReviewMode::Step, bool step_mode = false) {
        const std::string id = call(bus, CreateTrack{"A track", std::move(tickets)}).id;
        call(bus, RunTrack{id, review, step_mode});
        return id;
    }

    Approval nextApproval() {
        std::vector<Approval> pending;
        waitUntil([&] { return !(pending = call(bus, ListApprovals{}).approvals).empty(); });
        return pending.front();
    }

    void decide(const Approval& approval, Decision decision = Decision::Approve) {
        asked.push_back(approval.tool);
        call(bus, Decide{approval.id, decision, approval.digest});
    }

    /// Answers every request until the run has ended.
    Track settle(const std::string& id, Decision decision = Decision::Approve) {
        Track track;
        waitUntil([&] {
            for (const Approval& approval : call(bus, ListApprovals{}).approvals)
                decide(approval, decision);
            return !(track = call(bus, GetTrack{id})).started;
        });
        return track;
    }

    std::vector<WorkerInfo> workers() { return call(bus, ListWorkers{}).workers; }

    Scratch scratch;
    ModelServer model;
    Bus bus;
    std::optional<runtime::Host> host;
    /// The tool of each request that was decided.
    std::vector<std::string> asked;
};

/// Such as "a:completed b:blocked".
inline std::string statuses(const Track& track) {
    std::string text;
    for (const TicketState& ticket : track.tickets)
        text += (text.empty() ? "" : " ") + ticket.id + ":" + std::string(nameOf(ticket.status));
    return text;
}

} // namespace slop::test
