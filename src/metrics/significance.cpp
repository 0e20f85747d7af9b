#include "metrics/significance.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace conspect {

namespace {

double log_choose(double all, double chosen) {
  return std::lgamma(all + 1) - std::lgamma(chosen + 1) - std::lgamma(all - chosen + 1);
}

/// The regularised incomplete beta function, by its continued fraction (Abramowitz and Stegun, 26.5.8).
/// Neither the standard library nor Eigen's supported modules have it, and Boost is a large dependency for one
/// function.
double incomplete_beta(double x, double a, double b) {
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incomplete_beta(1 - x, b, a);
  constexpr int kMostTerms = 10'000;
  double fraction = 1;
  double numerators = 1;
  double denominators = 0;
  for (int term = 1; term < kMostTerms; ++term) {
    const double m = std::floor(term / 2.0);
    const double d = x * (term % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m)) / ((a + term - 1) * (a + term));
    denominators = 1 / (1 + d * denominators);
    numerators = 1 + d / numerators;
    fraction *= numerators * denominators;
    if (std::abs(numerators * denominators - 1) < 1e-14) break;
  }
  const double log_beta = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
  return std::exp(a * std::log(x) + b * std::log1p(-x) - log_beta) / (a * fraction);
}

}  // namespace

double normal_tails(double z) {
  return std::erfc(std::abs(z) / std::numbers::sqrt2);
}

double student_tails(double t, double freedom) {
  return incomplete_beta(freedom / (freedom + t * t), freedom / 2, 0.5);
}

double student_bound(double tails, double freedom) {
  double low = 0;
  double high = 1e4;
  while (high - low > 1e-9) {
    const double middle = (low + high) / 2;
    (student_tails(middle, freedom) > tails ? low : high) = middle;
  }
  return high;
}

double fisher_greater(std::size_t hits, std::size_t size, std::size_t other_hits, std::size_t other_size) {
  if (hits == 0 || other_hits == other_size) return 1;
  // The sum below starts with its largest term only in the upper tail.
  if ((hits + 1) * other_size < other_hits * size)
    return 1 - fisher_greater(other_hits + 1, other_size, hits - 1, size);
  auto a = static_cast<double>(hits);
  auto b = static_cast<double>(other_hits);
  const auto first = static_cast<double>(size);
  const auto second = static_cast<double>(other_size);
  double term = std::exp(log_choose(first, a) + log_choose(second, b) - log_choose(first + second, a + b));
  double sum = 0;
  while (term > 1e-17 * sum) {
    sum += term;
    term *= (first - a) * b / ((a + 1) * (second - b + 1));
    ++a;
    --b;
  }
  return std::min(sum, 1.0);
}

void WeightedMean::add(double value, double weight, std::size_t times) {
  const double sum = weight * static_cast<double>(times);
  size_ += times;
  weight_ += sum;
  weighted_[0] += sum * value;
  weighted_[1] += sum * value * value;
  squared_weights_[0] += sum * weight;
  squared_weights_[1] += sum * weight * value;
  squared_weights_[2] += sum * weight * value * value;
}

WeightedMean WeightedMean::without(const WeightedMean& part) const {
  WeightedMean rest = *this;
  rest.size_ -= part.size_;
  rest.weight_ -= part.weight_;
  for (std::size_t power = 0; power < 2; ++power) rest.weighted_[power] -= part.weighted_[power];
  for (std::size_t power = 0; power < 3; ++power) rest.squared_weights_[power] -= part.squared_weights_[power];
  return rest;
}

double WeightedMean::variance() const {
  return std::max(0.0, weighted_[1] / weight_ - mean() * mean()) / (1 - 1 / effective_size());
}

double WeightedMean::standard_error() const {
  const double squares = squared_weights_[2] - 2 * mean() * squared_weights_[1] + mean() * mean() * squared_weights_[0];
  return std::sqrt(std::max(0.0, squares) / (1 - 1 / effective_size())) / weight_;
}

double WeightedMean::margin() const {
  return student_bound(0.05, effective_size() - 1) * standard_error();
}

}  // namespace conspect
