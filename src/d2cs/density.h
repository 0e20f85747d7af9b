#pragma once

#include "d2cs/bags.h"

namespace conspect {

/// A Gaussian kernel density estimate on the five leading principal components, with Scott's bandwidth.
class Density {
 public:
  explicit Density(const Matrix& sample);

  /// The logarithm of the density at each row, but for a constant. Row r leaves out the sample's row `own[r]`, if
  /// there is such a row, so that being in the sample is no advantage.
  std::vector<float> at(const Matrix& vectors, std::span<const std::size_t> own) const;

 private:
  /// Coordinates in which the kernel is a standard normal.
  Matrix project(Matrix vectors) const;

  std::vector<float> mean_;
  Matrix axes_;
  Matrix sample_;
  std::vector<float> half_squares_;
};

/// Takes these shares of all sentences, of the lowest and the highest density, out of their bags. A bag that would
/// lose all stays whole; it returns how many did. Linear in the sentences, as the estimate rests on a sample.
std::size_t filter_by_density(Bags& bags, double rare_share, double common_share, const Monitor& monitor);

}  // namespace conspect
