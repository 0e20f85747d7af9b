#include "metrics/silhouette.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "base/vector_math.h"

namespace conspect {

Matrix group_sums(const Matrix& vectors, const Partition& partition) {
  Matrix sums(partition.groups, vectors.columns());
  for (std::size_t row = 0; row < vectors.rows(); ++row)
    add_scaled(sums.row(partition.group_of[row]), vectors.row(row));
  return sums;
}

double silhouette(const Matrix& vectors, const Partition& partition) {
  if (partition.groups < 2) return 0;
  const std::vector<std::uint32_t> sizes = partition.sizes();
  Matrix means = group_sums(vectors, partition);
  for (std::size_t group = 0; group < means.rows(); ++group)
    scale(means.row(group), 1 / static_cast<float>(sizes[group]));
  std::vector<double> scores(vectors.rows());
  parallel_blocks(vectors.rows(), 512, [&](std::size_t begin, std::size_t end) {
    Matrix similarities(end - begin, means.rows());
    multiply_transposed(vectors.view().row_range(begin, end), means, similarities.view());
    for (std::size_t row = begin; row < end; ++row) {
      const std::span<float> to_groups = similarities.row(row - begin);
      const std::uint32_t own = partition.group_of[row];
      if (sizes[own] == 1) continue;
      const double inside = (1.0 - to_groups[own]) * sizes[own] / (sizes[own] - 1);
      to_groups[own] = -INFINITY;
      const double nearest = 1.0 - std::ranges::max(to_groups);
      scores[row] = (nearest - inside) / std::max({nearest, inside, 1e-4});
    }
  });
  return std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
}

}  // namespace conspect
