#include "graph/leiden.h"

#include <numeric>
#include <utility>

#include "base/indices.h"
#include "base/random.h"
#include "base/task.h"

namespace conspect {

namespace {

constexpr std::uint32_t kNodesPerPoll = 4096;

using Labels = std::vector<std::uint32_t>;

// Which way a test on a link goes cannot be predicted. So the loops over links write first, and then count the entry
// or not, which is twice as fast as a branch.

/// Sums link weights by label, in time that depends only on the labels touched.
class Tally {
 public:
  explicit Tally(std::size_t labels) : weights_(labels), touched_(labels + 1) {}

  void add(std::span<const Graph::Link> links, const Labels& label_of) {
    std::size_t count = count_;
    for (const Graph::Link& link : links) {
      const std::uint32_t label = label_of[link.node];
      touched_[count] = label;
      count += static_cast<std::size_t>(weights_[label] <= 0) & static_cast<std::size_t>(link.weight > 0);
      weights_[label] += link.weight;
    }
    count_ = count;
  }
  double operator[](std::uint32_t label) const { return weights_[label]; }
  std::span<const std::uint32_t> touched() const { return std::span(touched_).first(count_); }
  void clear() {
    for (const std::uint32_t label : touched()) weights_[label] = 0;
    count_ = 0;
  }

 private:
  std::vector<double> weights_;
  Labels touched_;
  std::size_t count_ = 0;
};

/// Nodes that wait their turn, each at most once.
class Queue {
 public:
  explicit Queue(Labels all) : current_(std::move(all)), next_(current_.size() + 1), waits_(current_.size(), 1) {}

  bool empty() const { return taken_ == current_.size() && added_ == 0; }
  std::uint32_t pop() {
    if (taken_ == current_.size()) {
      current_.assign(next_.begin(), next_.begin() + static_cast<std::ptrdiff_t>(std::exchange(added_, 0)));
      taken_ = 0;
    }
    waits_[current_[taken_]] = 0;
    return current_[taken_++];
  }
  void push_if(std::uint32_t node, bool is_wanted) {
    next_[added_] = node;
    added_ += static_cast<std::uint32_t>(is_wanted) & ~waits_[node];
    waits_[node] |= static_cast<std::uint32_t>(is_wanted);
  }

 private:
  Labels current_;
  Labels next_;
  Labels waits_;
  std::size_t taken_ = 0;
  std::size_t added_ = 0;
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
  Tally tally(nodes);
  for (Queue queue(shuffled(nodes, random)); !queue.empty(); tally.clear()) {
    const std::uint32_t node = queue.pop();
    if (node % kNodesPerPoll == 0) check_cancelled(level.monitor);
    const std::uint32_t old = community[node];
    const double strength = level.strengths[node];
    totals[old] -= strength;
    if (--sizes[old] == 0) unused.push_back(old);
    tally.add(level.graph.links(node), community);

    const auto gain = [&](std::uint32_t label) { return tally[label] - level.penalty * strength * totals[label]; };
    const double rounding = 1e-9 * strength;
    std::uint32_t best = old;
    double best_gain = gain(old);
    for (const std::uint32_t label : tally.touched()) {
      if (const double own = gain(label); own > best_gain + rounding) {
        best = label;
        best_gain = own;
      }
    }
    if (best_gain < -rounding) best = unused.back();

    if (sizes[best]++ == 0) unused.pop_back();
    totals[best] += strength;
    community[node] = best;
    if (best == old) continue;
    for (const Graph::Link& link : level.graph.links(node)) queue.push_if(link.node, community[link.node] != best);
  }
}

/// The graph with only the links inside communities.
Graph within(const Graph& graph, const Labels& community) {
  Graph inner;
  inner.reserve_like(graph);
  std::vector<Graph::Link> kept(graph.nodes());
  for (std::size_t node = 0; node < graph.nodes(); ++node) {
    std::size_t count = 0;
    for (const Graph::Link& link : graph.links(node)) {
      kept[count] = link;
      count += static_cast<std::size_t>(community[link.node] == community[node]);
    }
    inner.add_node(std::span(kept).first(count));
  }
  return inner;
}

/// Splits each community into connected parts, by joining lone nodes to parts that are well connected to the rest
/// of it. The part with the highest gain is taken: the paper's random choice in the limit of small theta.
Partition refine(const Level& level, const Labels& community, Random& random) {
  const std::size_t nodes = level.graph.nodes();
  std::vector<double> community_totals(nodes);
  for (std::size_t node = 0; node < nodes; ++node) community_totals[community[node]] += level.strengths[node];
  const Graph inner = within(level.graph, community);
  std::vector<double> outward = inner.strengths();  // from a part to the rest of its community
  Labels part = indices(nodes);
  std::vector<double> totals = level.strengths;
  std::vector<char> joined(nodes, 0);
  const auto well_connected = [&](std::uint32_t label) {
    return outward[label] >= level.penalty * totals[label] * (community_totals[community[label]] - totals[label]);
  };
  Tally tally(nodes);
  for (const std::uint32_t node : shuffled(nodes, random)) {
    if (joined[node] != 0 || !well_connected(node)) continue;
    tally.add(inner.links(node), part);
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
  coarse.reserve_like(graph);
  Tally tally(parts.groups);
  std::vector<Graph::Link> links;
  for (const Labels& members : parts.members()) {
    for (const std::uint32_t node : members) tally.add(graph.links(node), parts.group_of);
    links.clear();
    for (const std::uint32_t other : tally.touched()) {
      if (other != coarse.nodes()) links.push_back({other, static_cast<float>(tally[other])});
    }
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

}  // namespace conspect
