#include "models/tracks/graph_layout.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace slop::ui {
namespace {

constexpr QSizeF graph_cell{GraphLayout::node_size.width() + 18, GraphLayout::node_size.height() + 30};
constexpr double graph_bow = graph_cell.width() * 0.75;
constexpr std::size_t least_graph_columns = 4;

using TicketIndexes = std::vector<std::size_t>;

std::vector<TicketIndexes> graphLayers(const std::vector<GraphLayout::Edge>& edges, std::size_t count) {
    std::vector<TicketIndexes> dependants(count);
    std::vector<int> unplaced_needs(count);
    for (const GraphLayout::Edge& edge : edges) {
        dependants[edge.from].push_back(edge.to);
        ++unplaced_needs[edge.to];
    }
    const auto those = [&](bool placed) {
        TicketIndexes found;
        for (std::size_t index = 0; index < count; ++index)
            if ((unplaced_needs[index] == 0) == placed)
                found.push_back(index);
        return found;
    };
    std::vector<TicketIndexes> layers{those(true)};
    while (!layers.back().empty()) {
        TicketIndexes next;
        for (const std::size_t index : layers.back())
            for (const std::size_t dependant : dependants[index])
                if (--unplaced_needs[dependant] == 0)
                    next.push_back(dependant);
        layers.push_back(std::move(next));
    }
    layers.back() = those(false);
    return layers;
}

} // namespace

GraphLayout layOutGraph(const std::vector<TicketState>& tickets) {
    GraphLayout layout{.nodes = std::vector<QRectF>(tickets.size())};
    std::unordered_map<std::string_view, std::size_t> indexes;
    for (std::size_t index = 0; index < tickets.size(); ++index)
        indexes[tickets[index].id] = index;
    std::vector<TicketIndexes> needs(tickets.size());
    for (std::size_t index = 0; index < tickets.size(); ++index)
        for (const std::string& id : tickets[index].depends_on)
            if (const auto found = indexes.find(id); found != indexes.end())
                layout.edges.push_back({needs[index].emplace_back(found->second), index});

    std::vector<double> pull(tickets.size());
    double y = 0;
    for (TicketIndexes& layer : graphLayers(layout.edges, tickets.size())) {
        // Under the middle of its dependencies, a ticket's edges cross few others.
        for (const std::size_t index : layer)
            for (const std::size_t need : needs[index])
                pull[index] += layout.nodes[need].center().x() / static_cast<double>(needs[index].size());
        std::ranges::sort(layer, {}, [&](std::size_t index) { return std::pair(pull[index], index); });
        const auto columns = std::max(least_graph_columns, static_cast<std::size_t>(std::sqrt(layer.size())));
        for (std::size_t first = 0; first < layer.size(); first += columns, y += graph_cell.height()) {
            const std::size_t in_row = std::min(columns, layer.size() - first);
            for (std::size_t column = 0; column < in_row; ++column) {
                const double x = (static_cast<double>(column) - static_cast<double>(in_row) / 2) * graph_cell.width();
                layout.bounds |= layout.nodes[layer[first + column]] = {QPointF(x, y), GraphLayout::node_size};
            }
        }
    }
    return layout;
}

QPainterPath GraphLayout::curve(const Edge& edge) const {
    const QPointF start(nodes[edge.from].center().x(), nodes[edge.from].bottom());
    const QPointF end(nodes[edge.to].center().x(), nodes[edge.to].top());
    const double drop = std::abs(end.y() - start.y());
    // An edge that skips a row goes round the ticket between.
    const bool skips = drop > graph_cell.height() && std::abs(end.x() - start.x()) < graph_cell.width();
    const QPointF bow(skips ? std::copysign(graph_bow, start.x() + end.x() + graph_cell.width() / 4) : 0, 0);
    const QPointF lead(0, skips ? node_size.height() / 3 : drop / 2);
    QPainterPath path(start);
    path.cubicTo(start + lead + bow, end - lead + bow, end);
    return path;
}

QRectF GraphLayout::reach(const Edge& edge) const {
    return (nodes[edge.from] | nodes[edge.to]).adjusted(-graph_bow, 0, graph_bow, 0);
}

} // namespace slop::ui
