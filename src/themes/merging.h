#pragma once

#include "base/matrix.h"
#include "graph/graph.h"

namespace conspect {

/// Joins groups, those that add least to the variance first (Ward, 1963), until `groups` are left.
Partition merge_down_to(const Matrix& vectors, const Partition& partition, std::size_t groups);

/// Joins groups, the closest first, while the cosine of their centroids is above `cosine` and more than
/// `least_groups` are left.
Partition merge_twins(const Matrix& vectors, const Partition& partition, float cosine, std::size_t least_groups);

}  // namespace conspect
