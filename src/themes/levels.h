#pragma once

#include <cstdint>

#include "base/matrix.h"
#include "conspect/monitor.h"
#include "graph/graph.h"

namespace conspect {

struct LevelOptions {
  /// Exactly this many groups, at most one per vector; 0 finds the number.
  std::size_t groups = 0;
  std::uint64_t seed = 0;
};

/// Groups unit vectors at the level that stands out best.
///
/// Leiden divides their neighbour graph at many resolutions. The winner has the highest silhouette on vectors
/// smoothed over that graph, where wording has faded and subjects remain. Quadratic in the vectors.
Partition choose_level(const Matrix& vectors, const LevelOptions& options, const Monitor& monitor);

}  // namespace conspect
