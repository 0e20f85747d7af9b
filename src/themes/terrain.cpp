#include "themes/terrain.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "base/random.h"
#include "graph/leiden.h"
#include "metrics/silhouette.h"

namespace conspect {

namespace {

constexpr std::size_t kTerrainNeighbours = 18;
// Fewer texts make smaller themes, which as many neighbours would blur.
constexpr double kNeighbourGrowth = 0.4;
constexpr int kPolishSteps = 6;
constexpr std::size_t kOneLeftOutOf = 4;

/// Among many texts, a second pass of Leiden mends nothing that polishing and the consensus do not.
LeidenOptions leiden_options(const Matrix& vectors, double resolution, std::uint64_t seed) {
  return {.resolution = resolution, .passes = vectors.rows() < kManyTexts ? 2 : 1, .seed = seed};
}

Matrix smoothed(const Graph& graph, Matrix vectors, int steps) {
  for (int step = 0; step < steps; ++step) vectors = smooth(graph, vectors);
  return vectors;
}

/// Of the groups that have at least `smallest` members, or else of all.
Matrix large_centroids(const Matrix& vectors, const Partition& partition, std::size_t smallest) {
  const auto large = std::ranges::count_if(partition.sizes(), [&](std::size_t size) { return size >= smallest; });
  Matrix centroids = select_rows(group_sums(vectors, partition), indices(large > 0 ? large : partition.groups));
  normalize_rows(centroids);
  return centroids;
}

Partition by_nearest(const Matrix& vectors, const Matrix& centroids) {
  std::vector<std::uint32_t> labels(vectors.rows());
  parallel_blocks(vectors.rows(), 512, [&](std::size_t begin, std::size_t end) {
    Matrix similarities(end - begin, centroids.rows());
    multiply_transposed(vectors.view().row_range(begin, end), centroids, similarities.view());
    for (std::size_t row = begin; row < end; ++row) labels[row] = best_index(similarities.row(row - begin));
  });
  return Partition::from_labels(labels);
}

Partition k_means(const Matrix& vectors, Partition partition, std::size_t smallest, std::size_t fewest) {
  for (int step = 0; step < kPolishSteps; ++step) {
    Partition next = by_nearest(vectors, large_centroids(vectors, partition, smallest));
    if (next == partition || next.groups < fewest) break;
    partition = std::move(next);
  }
  return partition;
}

}  // namespace

Terrain::Terrain(const Matrix& points, const Monitor& monitor)
    : vectors(points),
      degree(std::min<std::size_t>(kTerrainNeighbours, std::lround(1 + kNeighbourGrowth * std::sqrt(points.rows())))),
      neighbours(nearest_neighbours(points, degree + degree / 4 + 1, monitor)),
      graph(neighbour_graph(neighbours, degree)),
      near(smooth(graph, points)),
      middle(smoothed(graph, near, 3)),
      far(smoothed(graph, middle, 4)) {}

Partition Terrain::divide(double resolution, std::uint64_t seed) const {
  return leiden(graph, leiden_options(vectors, resolution, seed));
}

Partition Terrain::divide_resample(double resolution, std::uint64_t seed) const {
  constexpr std::uint32_t kLeftOut = UINT32_MAX;
  std::vector<std::uint32_t> kept = indices(vectors.rows());
  Random(seed).shuffle(kept);
  kept.resize(kept.size() - kept.size() / kOneLeftOutOf);
  std::ranges::sort(kept);
  std::vector<std::uint32_t> place_of(vectors.rows(), kLeftOut);
  for (std::uint32_t place = 0; place < kept.size(); ++place) place_of[kept[place]] = place;
  Neighbours left(kept.size());
  for (std::size_t place = 0; place < kept.size(); ++place) {
    for (const Neighbour& other : neighbours[kept[place]]) {
      if (place_of[other.row] != kLeftOut) left[place].push_back({place_of[other.row], other.similarity});
    }
  }
  const Graph part = neighbour_graph(left, degree - degree / kOneLeftOutOf);
  const Matrix smoothed_part = smooth(part, select_rows(vectors, kept));
  const Partition found = k_means(smoothed_part, leiden(part, leiden_options(vectors, resolution, seed)), 1, 1);
  return by_nearest(near, large_centroids(smoothed_part, found, 1));
}

Partition Terrain::polish(Partition partition, std::size_t smallest, std::size_t fewest) const {
  return k_means(near, std::move(partition), smallest, fewest);
}

}  // namespace conspect
