#pragma once

#include <span>
#include <vector>

#include "graph/graph.h"

namespace conspect {

/// What several partitions of the same items mostly agree on: the pieces of `fine`, joined where most of `runs` put
/// them together, though never into fewer than `fewest` groups.
Partition consensus(const Partition& fine, std::span<const Partition> runs, std::size_t fewest);

/// A group that recurs less well is weak.
inline constexpr float kLeastStability = 0.5F;

/// By group: its Jaccard overlap with the likest group of a run, on average over the runs (Hennig, 2007).
std::vector<float> stability(const Partition& partition, std::span<const Partition> runs);

}  // namespace conspect
