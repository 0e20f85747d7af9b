#pragma once

#include "base/matrix.h"
#include "graph/graph.h"

namespace conspect {

/// The mean silhouette (Rousseeuw, 1987) of unit vectors under cosine distance, from -1 to 1; 0 for one group.
/// A mean distance to a group is one product with the group's sum, so it takes linear time.
double silhouette(const Matrix& vectors, const Partition& partition);

/// A row per group.
Matrix group_sums(const Matrix& vectors, const Partition& partition);

}  // namespace conspect
