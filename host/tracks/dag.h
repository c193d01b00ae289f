#pragma once

#include "protocol/tracks.h"

#include <set>
#include <unordered_map>

namespace slop::tracks {

/// Tickets, their dependencies and their statuses. A ticket downstream of a blocked one is blocked for as long as that
/// one is, unless it is running or done. A change that is refused throws a Failure and changes nothing.
class Dag {
public:
    Dag() = default;
    /// Refuses a cycle, an unknown dependency or a repeated id, by name.
    explicit Dag(std::vector<TicketState> tickets);

    const std::vector<TicketState>& tickets() const { return tickets_; }
    const TicketState* find(const std::string& id) const;
    const TicketState& at(const std::string& id) const { return tickets_[indexOf(id)]; }
    /// Of the tickets that can start, the one with the longest chain waiting for it.
    const TicketState* nextReady() const;

    void setStatus(const std::string& id, TicketStatus status, std::optional<std::string> reason = {});
    /// For what has no bearing on the graph.
    void annotate(const std::string& id, const std::function<void(TicketState&)>& change);
    /// Reopens the ticket, or the one upstream that blocks it.
    void retry(const std::string& id);
    void retryAll();

    /// Adds the ticket, or replaces the definition of the one with its id.
    void put(const Ticket& ticket);
    /// Its dependants take over its dependencies. Answers their ids.
    std::vector<std::string> remove(const std::string& id);

    /// The tickets that have changed since the last call.
    std::vector<TicketState> takeChanged();

private:
    using Edges = std::vector<std::vector<std::size_t>>;

    std::size_t indexOf(const std::string& id) const;
    void adopt(std::vector<TicketState> tickets);
    void assign(std::size_t index, TicketStatus status, std::optional<std::string> reason,
                std::optional<std::string> blocked_by = {});
    void cascade();

    std::vector<TicketState> tickets_;
    std::unordered_map<std::string, std::size_t> indexes_;
    Edges needs_;
    /// Dependencies first.
    std::vector<std::size_t> order_;
    std::vector<int> chain_;
    std::vector<bool> changed_;
};

std::vector<TicketState> asTodo(const std::vector<Ticket>& tickets);

} // namespace slop::tracks
