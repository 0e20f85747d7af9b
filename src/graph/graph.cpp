#include "graph/graph.h"

#include <algorithm>
#include <numeric>

#include "base/indices.h"

namespace conspect {

Graph::Graph(std::size_t nodes, std::span<const Edge> edges) {
  std::vector<std::size_t> starts(nodes + 1);
  for (const Edge& edge : edges) {
    ++starts[edge.from + 1];
    ++starts[edge.to + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Link> unsorted(starts.back());
  std::vector<std::size_t> ends = starts;
  for (const Edge& edge : edges) {
    unsorted[ends[edge.from]++] = {edge.to, edge.weight};
    unsorted[ends[edge.to]++] = {edge.from, edge.weight};
  }
  // Handing each link to its other end, node by node, puts every list in order.
  std::vector<Link> sorted(unsorted.size());
  ends = starts;
  for (std::uint32_t node = 0; node < nodes; ++node) {
    for (const Link& link : std::span(unsorted).subspan(starts[node], starts[node + 1] - starts[node])) {
      std::size_t& end = ends[link.node];
      if (end > starts[link.node] && sorted[end - 1].node == node) {
        sorted[end - 1].weight += link.weight;
      } else if (link.node != node) {
        sorted[end++] = {node, link.weight};
      }
    }
  }
  for (std::size_t node = 0; node < nodes; ++node)
    add_node(std::span(sorted).subspan(starts[node], ends[node] - starts[node]));
}

std::vector<double> Graph::strengths() const {
  std::vector<double> totals(nodes());
  for (std::size_t node = 0; node < nodes(); ++node) {
    for (const Link& link : links(node)) totals[node] += link.weight;
  }
  return totals;
}

void Graph::add_node(std::span<const Link> links) {
  links_.insert(links_.end(), links.begin(), links.end());
  starts_.push_back(links_.size());
}

Partition Partition::from_labels(std::span<const std::uint32_t> labels) {
  constexpr std::uint32_t kUnseen = UINT32_MAX;
  std::vector<std::uint32_t> by_appearance(labels.empty() ? 0 : std::ranges::max(labels) + 1, kUnseen);
  Partition partition;
  for (const std::uint32_t label : labels) {
    if (by_appearance[label] == kUnseen) by_appearance[label] = partition.groups++;
    partition.group_of.push_back(by_appearance[label]);
  }
  const std::vector<std::uint32_t> largest_first = best_first(partition.sizes());
  std::vector<std::uint32_t> rank(partition.groups);
  for (std::uint32_t place = 0; place < rank.size(); ++place) rank[largest_first[place]] = place;
  for (std::uint32_t& group : partition.group_of) group = rank[group];
  return partition;
}

std::vector<std::uint32_t> Partition::sizes() const {
  std::vector<std::uint32_t> counts(groups);
  for (const std::uint32_t group : group_of) ++counts[group];
  return counts;
}

std::vector<std::vector<std::uint32_t>> Partition::members() const {
  std::vector<std::vector<std::uint32_t>> items(groups);
  for (std::uint32_t item = 0; item < group_of.size(); ++item) items[group_of[item]].push_back(item);
  return items;
}

}  // namespace conspect
