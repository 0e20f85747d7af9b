#include "summary/tedes/topics.h"

#include <algorithm>

#include "base/indices.h"
#include "base/task.h"

namespace conspect::tedes {

std::vector<std::vector<std::uint32_t>> link_overlapping(const Collection& collection, std::span<const Topic> clusters,
                                                         const std::function<bool(double)>& links,
                                                         const Monitor& monitor) {
  std::vector<std::vector<std::uint32_t>> clusters_of(collection.sentences().size());
  std::vector<double> sizes;
  for (std::uint32_t cluster = 0; cluster < clusters.size(); ++cluster) {
    for (const std::uint32_t sentence : clusters[cluster].sentences) clusters_of[sentence].push_back(cluster);
    sizes.push_back(collection.weight_of(clusters[cluster].sentences));
  }
  std::vector<std::vector<std::uint32_t>> components;
  std::vector<bool> is_reached(clusters.size());
  for (std::uint32_t first = 0; first < clusters.size(); ++first) {
    if (is_reached[first]) continue;
    is_reached[first] = true;
    std::vector<std::uint32_t> component{first};
    for (std::size_t visited = 0; visited < component.size(); ++visited) {
      check_cancelled(monitor);
      const std::uint32_t cluster = component[visited];
      std::vector<double> shared(clusters.size());
      for (const std::uint32_t sentence : clusters[cluster].sentences) {
        for (const std::uint32_t other : clusters_of[sentence])
          shared[other] += collection.sentences()[sentence].weight;
      }
      for (std::uint32_t other = 0; other < clusters.size(); ++other) {
        if (is_reached[other] || !links(shared[other] / std::max(sizes[cluster], sizes[other]))) continue;
        is_reached[other] = true;
        component.push_back(other);
      }
    }
    std::ranges::sort(component);
    components.push_back(std::move(component));
  }
  return components;
}

Topic unite(std::span<const Topic> clusters, std::span<const std::uint32_t> component) {
  Topic topic{clusters[component[0]].label};
  for (const std::uint32_t index : component) {
    topic.sentences.insert(topic.sentences.end(), clusters[index].sentences.begin(), clusters[index].sentences.end());
    topic.score += clusters[index].score;
  }
  sort_unique(topic.sentences);
  return topic;
}

}  // namespace conspect::tedes
