#include "d2cs/clustering.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/indices.h"
#include "base/task.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "graph/leiden.h"
#include "metrics/cluster_measures.h"
#include "text/display.h"

namespace conspect {

namespace {

constexpr int kPasses = 3;
// How many more resolutions are tried once one has given enough clusters.
constexpr int kSearchSteps = 6;

using Weights = std::map<std::uint32_t, double>;

std::vector<Weights> weights_between(const Graph& graph, const Partition& communities) {
  std::vector<Weights> weights(communities.groups);
  for (std::size_t node = 0; node < graph.nodes(); ++node) {
    for (const Graph::Link& link : graph.links(node)) {
      const std::uint32_t own = communities.group_of[node];
      if (communities.group_of[link.node] != own) weights[own][communities.group_of[link.node]] += link.weight;
    }
  }
  return weights;
}

void move_weights(std::vector<Weights>& weights, std::uint32_t from, std::uint32_t to) {
  for (const auto& [other, weight] : weights[from]) {
    weights[other].erase(from);
    if (other == to) continue;
    weights[other][to] += weight;
    weights[to][other] += weight;
  }
}

}  // namespace

Divider::Divider(const VectorFile& vectors, double resolution, std::size_t wanted, Monitor monitor)
    : vectors_(vectors), resolution_(resolution), wanted_(wanted), monitor_(std::move(monitor)) {
  for (std::uint32_t text = 0; text < vectors.rows(); ++text) {
    check_cancelled(monitor_);
    if (std::ranges::any_of(vectors.read_rounded(text, text + 1), [](std::int16_t value) { return value != 0; }))
      texts_.push_back(text);
  }
  if (wanted > texts_.size()) {
    throw InputError(fmt::format("--themes: there {} only {} to group; ask for fewer themes",
                                 texts_.size() == 1 ? "is" : "are", counted(texts_.size(), "different text")));
  }
}

std::vector<std::size_t> Divider::count_texts(const Partition& communities) const {
  std::vector<std::size_t> counts(communities.groups);
  for (const std::uint32_t text : texts_) ++counts[communities.group_of[text]];
  return counts;
}

Partition Divider::find_enough(const Graph& graph, std::uint64_t seed) const {
  Partition best;
  double too_low = 0;
  double enough = INFINITY;
  double resolution = resolution_;
  // A resolution high enough leaves each node alone, so the search ends.
  for (int steps = 0; steps <= kSearchSteps; steps += best.groups > 0 ? 1 : 0) {
    Partition found = leiden(graph, {resolution, kPasses, seed}, monitor_);
    const std::size_t count = found.groups - std::ranges::count(count_texts(found), 0);
    if (wanted_ == 0 || count == wanted_) return found;
    (count > wanted_ ? enough : too_low) = resolution;
    if (count > wanted_) best = std::move(found);
    resolution = too_low == 0 ? enough / 3 : std::isinf(enough) ? too_low * 3 : std::sqrt(too_low * enough);
  }
  return best;
}

Matrix Divider::sum_vectors(const Partition& communities) const {
  Matrix sums(communities.groups, vectors_.columns());
  for (const std::uint32_t text : texts_)
    add_scaled(sums.row(communities.group_of[text]), vectors_.read(text, text + 1).row(0));
  return sums;
}

std::vector<std::uint32_t> Divider::join(const Graph& graph, const Partition& communities) const {
  std::vector<std::size_t> sizes = count_texts(communities);
  std::vector<Weights> weights = weights_between(graph, communities);
  Matrix sums = wanted_ > 0 ? sum_vectors(communities) : Matrix(communities.groups, 0);
  std::set<std::pair<std::size_t, std::uint32_t>> live;
  for (std::uint32_t community = 0; community < sizes.size(); ++community) live.emplace(sizes[community], community);
  std::vector<std::uint32_t> joined = indices(communities.groups);

  while (!live.empty() && (live.begin()->first == 0 || (wanted_ > 0 && live.size() > wanted_))) {
    check_cancelled(monitor_);
    const std::uint32_t gone = live.extract(live.begin()).value().second;
    Weights offers = weights[gone];
    if (offers.empty() && sizes[gone] == 0) continue;
    if (offers.empty()) {
      // No edge leads out of it, so the vectors decide.
      for (const auto& [size, other] : live)
        offers[other] = dot(sums.row(gone), sums.row(other)) / std::sqrt(dot(sums.row(other), sums.row(other)) + 1e-9F);
    }
    const std::uint32_t kept = heaviest_key(offers);
    move_weights(weights, gone, kept);
    add_scaled(sums.row(kept), sums.row(gone));
    live.erase({sizes[kept], kept});
    live.emplace(sizes[kept] += sizes[gone], kept);
    joined[gone] = kept;
  }
  for (std::uint32_t& last : joined) {
    while (joined[last] != last) last = joined[last];
  }
  return joined;
}

Clustering Divider::divide(const Graph& graph, std::uint64_t seed) const {
  const Partition communities = find_enough(graph, seed);
  const std::vector<std::uint32_t> joined = join(graph, communities);
  Clustering clustering;
  std::vector<std::uint32_t> numbers(communities.groups, kNoCluster);
  for (const std::uint32_t text : texts_) {
    std::uint32_t& number = numbers[joined[communities.group_of[text]]];
    if (number == kNoCluster) number = clustering.clusters++;
  }
  for (const std::uint32_t community : communities.group_of)
    clustering.cluster_of.push_back(numbers[joined[community]]);
  return clustering;
}

}  // namespace conspect
