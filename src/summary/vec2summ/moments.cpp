#include "summary/vec2summ/moments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace conspect::vec2summ {

void Moments::add(MatrixView rows, std::span<const std::uint32_t> weights) {
  Moments block(mean.size());
  block.count = std::accumulate(weights.begin(), weights.end(), std::uint64_t{0});
  if (block.count == 0) return;
  const auto share = [&](std::size_t row) { return weights[row] / static_cast<double>(block.count); };
  for (std::size_t row = 0; row < rows.rows; ++row) {
    for (std::size_t at = 0; at < rows.columns; ++at) block.mean[at] += share(row) * rows.row(row)[at];
  }
  Matrix centred(rows.rows, rows.columns);
  for (std::size_t row = 0; row < rows.rows; ++row) {
    const double factor = std::sqrt(share(row));
    std::ranges::transform(rows.row(row), block.mean, centred.row(row).begin(),
                           [=](double value, double middle) { return static_cast<float>(factor * (value - middle)); });
  }
  const Matrix products = gram(centred);
  std::ranges::copy(products.values(), block.covariance.begin());
  merge(block);
}

void Moments::merge(const Moments& other) {
  if (other.count == 0) return;
  count += other.count;
  const double share = static_cast<double>(other.count) / static_cast<double>(count);
  const std::size_t size = mean.size();
  std::vector<double> shift(size);
  std::ranges::transform(other.mean, mean, shift.begin(), std::minus());
  for (std::size_t row = 0; row < size; ++row) {
    mean[row] += share * shift[row];
    for (std::size_t column = 0; column < size; ++column) {
      double& entry = covariance[row * size + column];
      entry =
          (1 - share) * (entry + share * shift[row] * shift[column]) + share * other.covariance[row * size + column];
    }
  }
}

}  // namespace conspect::vec2summ
