#pragma once

#include <cstdint>
#include <vector>

#include "base/matrix.h"
#include "conspect/monitor.h"
#include "graph/graph.h"

namespace conspect {

struct LevelOptions {
  /// Exactly this many groups, at most one per vector; 0 finds the number.
  std::size_t groups = 0;
  std::uint64_t seed = 0;
  /// Many clauses only tell the story or give a verdict, and take up themes; so clauses get a finer level than texts.
  bool are_clauses = false;
};

/// Groups, each with how well it recurs when some vectors are left out, from 0 to 1.
struct Division {
  Partition partition;
  std::vector<float> stability;
};

/// Groups unit vectors at the level that stands out best.
///
/// Leiden divides their neighbour graph at many resolutions. The winner has the highest silhouette on vectors
/// smoothed over that graph, where wording has faded and subjects remain. The groups are then what most resamples
/// agree on near that resolution. Quadratic in the vectors.
Division choose_level(const Matrix& vectors, const LevelOptions& options, const Monitor& monitor);

/// Divides the unit vectors of one theme, two or more, into a few groups.
Division choose_sublevel(const Matrix& vectors, std::uint64_t seed, const Monitor& monitor);

}  // namespace conspect
