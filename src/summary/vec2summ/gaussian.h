#pragma once

#include "base/decompositions.h"
#include "base/random.h"
#include "summary/vec2summ/moments.h"

namespace conspect::vec2summ {

/// A normal distribution, held as its covariance's eigenvectors. Those need not fill the space, so the texts may be
/// fewer than the dimensions.
class Gaussian {
 public:
  /// Equation 3: if an eigenvalue is under the least, the ridge is added to all.
  static constexpr float kLeastEigenvalue = 1e-6F;
  static constexpr float kRidge = 1e-4F;

  /// Keeps the covariance's `rank` largest eigenvalues, and takes the others as zero.
  explicit Gaussian(const Moments& moments, std::size_t rank = SIZE_MAX);

  /// Equation 5. It uses the symmetric root of the covariance, so that like moments give like samples.
  Matrix sample(std::size_t count, double temperature, Random& random) const;

 private:
  std::vector<float> mean_;
  Components axes_;
  float ridge_ = 0;
};

/// Draws the mean of `texts` distinct vectors towards `centre`, by the share of their squared distance that chance
/// would give (James and Stein, 1961).
void shrink_mean(Moments& moments, std::size_t texts, std::span<const double> centre);

/// How many of `count` samples each component of a mixture gets, by systematic sampling: its share on average, and
/// always within one of that.
std::vector<std::size_t> share_out(std::span<const double> weights, std::size_t count, Random& random);

}  // namespace conspect::vec2summ
