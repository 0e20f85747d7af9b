#include "themes/levels.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/indices.h"
#include "base/parallel.h"
#include "base/task.h"
#include "graph/leiden.h"
#include "graph/neighbours.h"
#include "metrics/silhouette.h"
#include "themes/merging.h"

namespace conspect {

namespace {

constexpr std::size_t kNeighbours = 18;
// Fewer texts make smaller themes, which as many neighbours would blur.
constexpr double kNeighbourGrowth = 0.4;
constexpr std::size_t kResolutions = 14;
constexpr double kLowestResolution = 0.15;
constexpr double kHighestResolution = 6;
constexpr double kTextsPerThemeRoot = 9;
constexpr int kPolishSteps = 6;
// Groups whose centroids are this close differ in wording only. Among many themes, true siblings are close too.
constexpr float kTwinCosineOfFew = 0.5F;
constexpr float kTwinCosineOfMany = 0.85F;
constexpr float kFewGroups = 10;
constexpr float kManyGroups = 60;
// Texts on a few unrelated subjects reach this silhouette unsmoothed; a real survey or archive does not.
constexpr double kPlainSilhouette = 0.4;

/// The neighbour graph, and the vectors after 1, 4 and 8 steps of smoothing over it.
struct Terrain {
  Graph graph;
  Matrix near, middle, far;
};

Terrain survey(const Matrix& vectors, const Monitor& monitor) {
  const std::size_t count =
      std::min<std::size_t>(kNeighbours, std::lround(1 + kNeighbourGrowth * std::sqrt(vectors.rows())));
  Terrain terrain{.graph = neighbour_graph(nearest_neighbours(vectors, count, monitor), count)};
  const auto smoothed = [&](Matrix start, int steps) {
    for (int step = 0; step < steps; ++step) start = smooth(terrain.graph, start);
    return start;
  };
  terrain.near = smooth(terrain.graph, vectors);
  terrain.middle = smoothed(terrain.near, 3);
  terrain.far = smoothed(terrain.middle, 4);
  return terrain;
}

/// A split of many texts into a few parts is the level above their themes, however clean it is.
std::size_t fewest_groups(std::size_t texts) {
  const auto count = static_cast<double>(texts);
  return texts < 500 ? 2 : std::lround(std::max(std::log2(count / 40), std::sqrt(count) / kTextsPerThemeRoot));
}

std::size_t smallest_group(std::size_t texts) {
  return texts < 10 ? 1 : texts < 50 ? 2 : texts < 500 ? 3 : 5;
}

/// Spherical k-means, in which groups below `smallest` dissolve. Stops short of leaving fewer than `fewest`.
Partition polish(const Matrix& vectors, Partition partition, std::size_t smallest, std::size_t fewest) {
  for (int step = 0; step < kPolishSteps; ++step) {
    Matrix centroids = group_sums(vectors, partition);
    normalize_rows(centroids);
    const auto large = std::ranges::count_if(partition.sizes(), [&](std::size_t size) { return size >= smallest; });
    const MatrixView kept = centroids.view().row_range(0, large > 0 ? large : partition.groups);
    std::vector<std::uint32_t> labels(vectors.rows());
    parallel_blocks(vectors.rows(), 512, [&](std::size_t begin, std::size_t end) {
      Matrix similarities(end - begin, kept.rows);
      multiply_transposed(vectors.view().row_range(begin, end), kept, similarities.view());
      for (std::size_t row = begin; row < end; ++row) labels[row] = best_index(similarities.row(row - begin));
    });
    Partition next = Partition::from_labels(labels);
    if (next == partition || next.groups < fewest) break;
    partition = std::move(next);
  }
  return partition;
}

/// Few groups stand apart by chance more easily than many, which the last factor offsets.
double clarity(const Terrain& terrain, const Partition& partition) {
  return (silhouette(terrain.middle, partition) + silhouette(terrain.far, partition)) *
         (1 - 0.5 / static_cast<double>(partition.groups));
}

Partition without_twins(const Matrix& vectors, Partition partition, std::size_t fewest) {
  for (std::size_t before = 0; std::exchange(before, partition.groups) != partition.groups;) {
    const float rise = std::log(static_cast<float>(partition.groups) / kFewGroups) / std::log(kManyGroups / kFewGroups);
    partition = merge_twins(vectors, partition,
                            std::lerp(kTwinCosineOfFew, kTwinCosineOfMany, std::clamp(rise, 0.0F, 1.0F)), fewest);
  }
  return partition;
}

/// A neighbour graph can fall apart inside a subject, and then no resolution joins the pieces. Merging does.
Partition plainest_above(const Matrix& vectors, Partition partition, std::size_t fewest) {
  if (static_cast<float>(partition.groups) > kManyGroups) return partition;
  double best = std::max(silhouette(vectors, partition), kPlainSilhouette);
  for (Partition coarser = partition; coarser.groups > fewest;) {
    coarser = merge_twins(vectors, coarser, -2, coarser.groups - 1);
    if (const double score = silhouette(vectors, coarser); score > best) {
      best = score;
      partition = coarser;
    }
  }
  return partition;
}

/// Leiden's partitions from coarse to fine, of which the last has at least `groups`.
std::vector<Partition> sweep(const Graph& graph, std::size_t groups, std::uint64_t seed, Task& task) {
  std::vector<Partition> partitions(kResolutions);
  parallel_for(kResolutions, [&](std::size_t index) {
    const double rise = static_cast<double>(index) / (kResolutions - 1);
    const double resolution = kLowestResolution * std::pow(kHighestResolution / kLowestResolution, rise);
    partitions[index] = leiden(graph, {.resolution = resolution, .seed = seed + index});
    task.advance();
  });
  for (double resolution = kHighestResolution; partitions.back().groups < groups;) {
    check_cancelled(task.monitor());
    partitions.push_back(leiden(graph, {.resolution = resolution *= 1.6, .seed = seed}));
  }
  return partitions;
}

}  // namespace

Partition choose_level(const Matrix& vectors, const LevelOptions& options, const Monitor& monitor) {
  Task task(monitor, "Finding themes", 3 * kResolutions);
  const Terrain terrain = survey(vectors, monitor);
  task.advance(kResolutions);
  const bool is_exact = options.groups > 0;
  const std::size_t fewest = is_exact ? options.groups : std::min(fewest_groups(vectors.rows()), vectors.rows());
  const std::size_t needed = is_exact || fewest > 2 ? fewest : 1;
  std::vector<Partition> levels = sweep(terrain.graph, needed, options.seed * kResolutions, task);
  std::erase_if(levels, [&](const Partition& level) { return level.groups < needed; });
  if (is_exact) levels.resize(std::min<std::size_t>(levels.size(), 4));

  std::vector<double> scores(levels.size());
  parallel_for(levels.size(), [&](std::size_t index) {
    Partition& level = levels[index];
    if (is_exact) level = merge_down_to(terrain.middle, level, options.groups);
    level = polish(terrain.near, std::move(level), is_exact ? 1 : smallest_group(vectors.rows()), needed);
    scores[index] = clarity(terrain, level);
    task.advance(static_cast<double>(kResolutions) / static_cast<double>(levels.size()));
  });
  const Partition& best = levels[best_index(scores)];
  return is_exact ? best : plainest_above(vectors, without_twins(vectors, best, fewest), fewest);
}

}  // namespace conspect
