#include "d2cs/network.h"

#include "base/indices.h"

namespace conspect {

Network::Network(const NearestTexts& neighbours, std::size_t count, const Priors& priors)
    : nodes(priors.nodes), prior(priors.edges) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  for (std::uint32_t text = 0; text < neighbours.size(); ++text) {
    for (const Near& near : std::span(neighbours[text]).first(std::min(count, neighbours[text].size())))
      pairs.emplace_back(std::minmax(text, near.index));
  }
  sort_unique(pairs);
  for (const auto& [from, to] : pairs) similar.push_back({from, to});
}

void Network::reweigh(std::span<const std::uint32_t> cluster_of, const Verdicts& verdicts, double lambda) {
  for (Edge& edge : similar) {
    const std::optional<Verdict>& first = verdicts[edge.from];
    const std::optional<Verdict>& second = verdicts[edge.to];
    if (cluster_of[edge.from] != cluster_of[edge.to] || !first || !second) continue;
    if (!first->is_complete() || !second->is_complete()) continue;
    edge.weight *= static_cast<float>(first->passes() && second->passes() ? 1 + lambda : 1 - lambda);
  }
  std::erase_if(similar, [](const Edge& edge) { return edge.weight == 0; });
}

Graph Network::graph() const {
  std::vector<Edge> edges = similar;
  edges.insert(edges.end(), prior.begin(), prior.end());
  return {nodes, edges};
}

}  // namespace conspect
