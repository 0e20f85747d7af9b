#include "themes/linear_probe.h"

#include "base/decompositions.h"

namespace conspect {

LinearProbe fit_probe(Matrix vectors, std::span<const float> targets, float ridge) {
  const std::vector<float> mean = mean_row(vectors);
  Matrix moments(vectors.columns(), 1);
  float mean_target = 0;
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    add_scaled(vectors.row(row), mean, -1);
    add_scaled(moments.values(), vectors.row(row), targets[row]);
    mean_target += targets[row] / static_cast<float>(vectors.rows());
  }
  if (dot(moments.values(), moments.values()) < 1e-8F) return {.bias = mean_target};
  const Matrix solved = solve_ridge(gram(vectors), moments, ridge);
  return {{solved.values().begin(), solved.values().end()}, mean_target - dot(solved.values(), mean)};
}

}  // namespace conspect
