#include "graph/graph.h"

#include <algorithm>

#include "base/indices.h"

namespace conspect {

Graph::Graph(std::size_t nodes, std::span<const Edge> edges) {
  std::vector<std::vector<Link>> by_node(nodes);
  for (const Edge& edge : edges) {
    if (edge.from == edge.to) continue;
    by_node[edge.from].push_back({edge.to, edge.weight});
    by_node[edge.to].push_back({edge.from, edge.weight});
  }
  for (std::vector<Link>& links : by_node) {
    std::ranges::stable_sort(links, {}, &Link::node);
    for (const Link& link : links) {
      if (links_.size() > starts_.back() && links_.back().node == link.node) {
        links_.back().weight += link.weight;
      } else {
        links_.push_back(link);
      }
    }
    starts_.push_back(links_.size());
  }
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
