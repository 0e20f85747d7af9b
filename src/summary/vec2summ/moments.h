#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"

namespace conspect::vec2summ {

/// The mean and covariance of vectors (equations 1 and 2), gathered in one pass. Blocks and shards are joined by the
/// rule of Chan, Golub and LeVeque, so a mean far from zero costs no precision.
struct Moments {
  explicit Moments(std::size_t dimensions) : mean(dimensions), covariance(dimensions * dimensions) {}

  /// Each row counts as often as its weight says.
  void add(MatrixView rows, std::span<const std::uint32_t> weights);
  /// Of the same dimensions.
  void merge(const Moments& other);

  std::uint64_t count = 0;
  std::vector<double> mean;
  /// Row by row. The divisor is `count`.
  std::vector<double> covariance;
};

}  // namespace conspect::vec2summ
