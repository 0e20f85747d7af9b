#include "summary/vec2summ/gaussian.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/vector_math.h"

namespace conspect::vec2summ {

Gaussian::Gaussian(const Moments& moments, std::size_t rank) : mean_(moments.mean.begin(), moments.mean.end()) {
  const std::size_t size = mean_.size();
  const std::vector<float> covariance(moments.covariance.begin(), moments.covariance.end());
  axes_ = leading_eigenvectors({covariance.data(), size, size, size}, rank);
  if (axes_.values.size() < size || axes_.values.back() < kLeastEigenvalue) ridge_ = kRidge;
}

Matrix Gaussian::sample(std::size_t count, double temperature, Random& random) const {
  Matrix samples(count, mean_.size());
  std::vector<float> noise(mean_.size());
  for (std::size_t row = 0; row < count; ++row) {
    for (float& value : noise) value = static_cast<float>(std::sqrt(temperature) * random.normal());
    const std::span<float> drawn = samples.row(row);
    std::ranges::copy(mean_, drawn.begin());
    add_scaled(drawn, noise, std::sqrt(ridge_));
    for (std::size_t axis = 0; axis < axes_.values.size(); ++axis) {
      const std::span<const float> direction = axes_.directions.row(axis);
      const float stretch = std::sqrt(axes_.values[axis] + ridge_) - std::sqrt(ridge_);
      add_scaled(drawn, direction, stretch * dot(direction, noise));
    }
  }
  return samples;
}

void shrink_mean(Moments& moments, std::size_t texts, std::span<const double> centre) {
  double variance = 0;
  double distance = 0;
  for (std::size_t at = 0; at < centre.size(); ++at) {
    variance += moments.covariance[at * (centre.size() + 1)];
    distance += std::pow(moments.mean[at] - centre[at], 2);
  }
  if (texts < 2 || distance == 0) return;
  const double share = std::min(1.0, variance / static_cast<double>(texts - 1) / distance);
  for (std::size_t at = 0; at < centre.size(); ++at) moments.mean[at] += share * (centre[at] - moments.mean[at]);
}

std::vector<std::size_t> share_out(std::span<const double> weights, std::size_t count, Random& random) {
  const double spacing = std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(count);
  const double offset = random.uniform();
  std::vector<std::size_t> shares(weights.size());
  std::size_t component = 0;
  double reach = weights[0];
  for (std::size_t sample = 0; sample < count; ++sample) {
    const double point = (static_cast<double>(sample) + offset) * spacing;
    while (point >= reach && component + 1 < weights.size()) reach += weights[++component];
    ++shares[component];
  }
  return shares;
}

}  // namespace conspect::vec2summ
