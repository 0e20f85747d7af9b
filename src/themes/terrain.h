#pragma once

#include <cstdint>

#include "base/matrix.h"
#include "conspect/monitor.h"
#include "graph/neighbours.h"

namespace conspect {

/// So many texts leave less to luck, and are divided with less effort.
inline constexpr std::size_t kManyTexts = 15'000;

/// The neighbour graph of some unit vectors, and the vectors after 1, 4 and 8 steps of smoothing over it.
struct Terrain {
  /// Quadratic in the vectors, which must outlive it.
  Terrain(const Matrix& points, const Monitor& monitor);

  /// Leiden's partition of the graph.
  Partition divide(double resolution, std::uint64_t seed) const;
  /// The same, polished, from a random three quarters of the vectors alone; the others then join the nearest group.
  Partition divide_resample(double resolution, std::uint64_t seed) const;
  /// Spherical k-means, in which groups below `smallest` dissolve. Stops short of leaving fewer than `fewest`.
  Partition polish(Partition partition, std::size_t smallest, std::size_t fewest) const;

  const Matrix& vectors;
  /// How many neighbours the graph gives a vector. The lists are longer, for resamples.
  std::size_t degree;
  Neighbours neighbours;
  Graph graph;
  Matrix near, middle, far;
};

}  // namespace conspect
