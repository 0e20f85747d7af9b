#include "graph/leiden.h"

#include <deque>
#include <numeric>

#include "base/indices.h"
#include "base/random.h"
#include "base/task.h"

namespace conspect {

namespace {

constexpr std::uint32_t kNodesPerPoll = 4096;

using Labels = std::vector<std::uint32_t>;

/// Sums link weights by label, in time that depends only on the labels touched.
class Tally {
 public:
  explicit Tally(std::size_t labels) : weights_(labels) {}

  void add(std::uint32_t label, float weight) {
    if (weights_[label] == 0) touched_.push_back(label);
    weights_[label] += weight;
  }
  double operator[](std::uint32_t label) const { return weights_[label]; }
  const Labels& touched() const { return touched_; }
  void clear() {
    for (const std::uint32_t label : touched_) weights_[label] = 0;
    touched_.clear();
  }

 private:
  std::vector<double> weights_;
  Labels touched_;
};

/// A graph whose nodes may stand for groups of the original's. Their inner edges count only in `strengths`.
struct Level {
  const Graph& graph;
  const std::vector<double>& strengths;
  /// The resolution over twice the total weight: joining two sets gains their link less this times their strengths.
  double penalty;
  const Monitor& monitor;
};

Labels shuffled(std::size_t count, Random& random) {
  Labels order = indices(count);
  random.shuffle(order);
  return order;
}

/// Moves each node to its best community, visiting again only the neighbours of nodes that moved.
void move_nodes(const Level& level, Labels& community, Random& random) {
  const std::size_t nodes = level.graph.nodes();
  std::vector<double> totals(nodes);
  Labels sizes(nodes);
  for (std::size_t node = 0; node < nodes; ++node) {
    totals[community[node]] += level.strengths[node];
    ++sizes[community[node]];
  }
  Labels unused;
  for (std::uint32_t label = 0; label < nodes; ++label) {
    if (sizes[label] == 0) unused.push_back(label);
  }
  const Labels order = shuffled(nodes, random);
  std::deque<std::uint32_t> queue(order.begin(), order.end());
  std::vector<char> queued(nodes, 1);
  Tally tally(nodes);
  for (; !queue.empty(); queue.pop_front(), tally.clear()) {
    const std::uint32_t node = queue.front();
    if (node % kNodesPerPoll == 0) check_cancelled(level.monitor);
    const std::uint32_t old = community[node];
    const double strength = level.strengths[node];
    queued[node] = 0;
    totals[old] -= strength;
    if (--sizes[old] == 0) unused.push_back(old);
    for (const Graph::Link& link : level.graph.links(node)) tally.add(community[link.node], link.weight);

    const auto gain = [&](std::uint32_t label) { return tally[label] - level.penalty * strength * totals[label]; };
    const double rounding = 1e-9 * strength;
    std::uint32_t best = old;
    for (const std::uint32_t label : tally.touched()) {
      if (gain(label) > gain(best) + rounding) best = label;
    }
    if (gain(best) < -rounding) best = unused.back();

    if (sizes[best]++ == 0) unused.pop_back();
    totals[best] += strength;
    community[node] = best;
    if (best == old) continue;
    for (const Graph::Link& link : level.graph.links(node)) {
      if (queued[link.node] == 0 && community[link.node] != best) {
        queued[link.node] = 1;
        queue.push_back(link.node);
      }
    }
  }
}

/// Splits each community into connected parts, by joining lone nodes to parts that are well connected to the rest
/// of it. The part with the highest gain is taken: the paper's random choice in the limit of small theta.
Partition refine(const Level& level, const Labels& community, Random& random) {
  const std::size_t nodes = level.graph.nodes();
  std::vector<double> community_totals(nodes);
  std::vector<double> outward(nodes);  // from a part to the rest of its community
  for (std::size_t node = 0; node < nodes; ++node) {
    community_totals[community[node]] += level.strengths[node];
    for (const Graph::Link& link : level.graph.links(node)) {
      if (community[link.node] == community[node]) outward[node] += link.weight;
    }
  }
  Labels part = indices(nodes);
  std::vector<double> totals = level.strengths;
  std::vector<char> joined(nodes, 0);
  const auto well_connected = [&](std::uint32_t label) {
    return outward[label] >= level.penalty * totals[label] * (community_totals[community[label]] - totals[label]);
  };
  Tally tally(nodes);
  for (const std::uint32_t node : shuffled(nodes, random)) {
    if (joined[node] != 0 || !well_connected(node)) continue;
    for (const Graph::Link& link : level.graph.links(node)) {
      if (community[link.node] == community[node]) tally.add(part[link.node], link.weight);
    }
    std::uint32_t best = node;
    double best_gain = 0;
    for (const std::uint32_t label : tally.touched()) {
      const double gain = tally[label] - level.penalty * level.strengths[node] * totals[label];
      if (gain > best_gain && well_connected(label)) {
        best = label;
        best_gain = gain;
      }
    }
    if (best != node) {
      part[node] = best;
      joined[best] = 1;
      totals[best] += level.strengths[node];
      outward[best] += outward[node] - 2 * tally[best];
    }
    tally.clear();
  }
  return Partition::from_labels(part);
}

Graph aggregate(const Graph& graph, const Partition& parts) {
  Graph coarse;
  Tally tally(parts.groups);
  std::vector<Graph::Link> links;
  for (const Labels& members : parts.members()) {
    for (const std::uint32_t node : members) {
      for (const Graph::Link& link : graph.links(node)) {
        if (parts.group_of[link.node] != parts.group_of[node]) tally.add(parts.group_of[link.node], link.weight);
      }
    }
    links.clear();
    for (const std::uint32_t other : tally.touched()) links.push_back({other, static_cast<float>(tally[other])});
    coarse.add_node(links);
    tally.clear();
  }
  return coarse;
}

/// Improves the communities of one level, and then of the levels above it.
Labels improve(const Level& level, Labels community, Random& random) {
  move_nodes(level, community, random);
  const Partition parts = refine(level, community, random);
  // When no two nodes gain by joining, each is a community, and connected as every part is.
  if (parts.groups == level.graph.nodes()) return parts.group_of;

  std::vector<double> strengths(parts.groups);
  Labels coarse(parts.groups);
  for (std::size_t node = 0; node < community.size(); ++node) {
    strengths[parts.group_of[node]] += level.strengths[node];
    coarse[parts.group_of[node]] = community[node];
  }
  coarse = improve({aggregate(level.graph, parts), strengths, level.penalty, level.monitor},
                   Partition::from_labels(coarse).group_of, random);
  for (std::size_t node = 0; node < community.size(); ++node) community[node] = coarse[parts.group_of[node]];
  return community;
}

}  // namespace

Partition leiden(const Graph& graph, const LeidenOptions& options, const Monitor& monitor) {
  const std::vector<double> strengths = graph.strengths();
  const double total = std::accumulate(strengths.begin(), strengths.end(), 0.0);
  Labels community = indices(graph.nodes());
  Random random(options.seed);
  for (int pass = 0; pass < options.passes && total > 0; ++pass) {
    community = improve({graph, strengths, options.resolution / total, monitor}, std::move(community), random);
  }
  return Partition::from_labels(community);
}

double modularity(const Graph& graph, const Partition& partition, double resolution) {
  std::vector<double> totals(partition.groups);
  double inside = 0;
  for (std::size_t node = 0; node < graph.nodes(); ++node) {
    for (const Graph::Link& link : graph.links(node)) {
      totals[partition.group_of[node]] += link.weight;
      if (partition.group_of[node] == partition.group_of[link.node]) inside += link.weight;
    }
  }
  const double total = std::accumulate(totals.begin(), totals.end(), 0.0);
  if (total == 0) return 0;
  return inside / total -
         resolution * std::inner_product(totals.begin(), totals.end(), totals.begin(), 0.0) / (total * total);
}

}  // namespace conspect
