#include "d2cs/density.h"

#include <algorithm>
#include <cmath>

#include "base/decompositions.h"
#include "base/parallel.h"
#include "base/vector_math.h"

namespace conspect {

namespace {

constexpr std::size_t kComponents = 5;
constexpr std::size_t kSampleSize = 2000;
// A kernel this much below the nearest one, in logarithms, adds nothing that a float could hold.
constexpr float kNegligible = 16;

/// By index into `rows`.
std::vector<float> measure(const VectorFile& vectors, std::span<const std::uint32_t> rows, const Monitor& monitor) {
  const std::size_t step = (rows.size() + kSampleSize - 1) / kSampleSize;
  std::vector<std::uint32_t> sampled;
  for (std::size_t index = 0; index < rows.size(); index += step) sampled.push_back(rows[index]);
  const Density density(vectors.read(sampled));
  std::vector<float> densities(rows.size());
  Task task(monitor, "Filtering sentences", static_cast<double>(rows.size()));
  parallel_blocks(rows.size(), 128, [&](std::size_t begin, std::size_t end) {
    std::vector<std::size_t> own;
    for (std::size_t index = begin; index < end; ++index) own.push_back(index % step == 0 ? index / step : SIZE_MAX);
    std::ranges::copy(density.at(vectors.read(rows.subspan(begin, end - begin)), own), &densities[begin]);
    task.advance(static_cast<double>(end - begin));
  });
  return densities;
}

}  // namespace

Density::Density(const Matrix& sample) : mean_(mean_row(sample)) {
  Matrix centred = sample;
  for (std::size_t row = 0; row < centred.rows(); ++row) add_scaled(centred.row(row), mean_, -1);
  Components components = principal_components(centred, kComponents);
  const auto count = static_cast<float>(sample.rows());
  const float bandwidth = std::pow(count, -1 / static_cast<float>(components.values.size() + 4));
  for (std::size_t axis = 0; axis < components.values.size(); ++axis)
    scale(components.directions.row(axis), std::sqrt((count - 1) / components.values[axis]) / bandwidth);
  axes_ = std::move(components.directions);
  sample_ = project(sample);
  for (std::size_t row = 0; row < sample_.rows(); ++row)
    half_squares_.push_back(dot(sample_.row(row), sample_.row(row)) / 2);
}

Matrix Density::project(Matrix vectors) const {
  Matrix projected(vectors.rows(), axes_.rows());
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    add_scaled(vectors.row(row), mean_, -1);
    dot_each(axes_, vectors.row(row), projected.row(row));
  }
  return projected;
}

std::vector<float> Density::at(const Matrix& vectors, std::span<const std::size_t> own) const {
  const Matrix points = project(vectors);
  Matrix products(points.rows(), sample_.rows());
  multiply_transposed(points, sample_, products.view());
  std::vector<float> densities;
  for (std::size_t row = 0; row < points.rows(); ++row) {
    // -|x - y|^2 / 2 = x y - |y|^2 / 2 - |x|^2 / 2
    const std::span<float> exponents = products.row(row);
    add_scaled(exponents, half_squares_, -1);
    if (own[row] < exponents.size()) exponents[own[row]] = -INFINITY;
    const float top = std::ranges::max(exponents);
    float total = 0;
    for (const float exponent : exponents) {
      if (exponent > top - kNegligible) total += std::exp(exponent - top);
    }
    densities.push_back(top + std::log(total) - dot(points.row(row), points.row(row)) / 2);
  }
  return densities;
}

std::size_t filter_by_density(Bags& bags, double rare_share, double common_share, const Monitor& monitor) {
  std::vector<std::uint32_t> rows;
  for (std::size_t text = 0; text < bags.size(); ++text)
    std::ranges::copy(bags.rows_of(text), std::back_inserter(rows));
  const auto rare = static_cast<std::size_t>(rare_share * static_cast<double>(rows.size()));
  const auto common = static_cast<std::size_t>(common_share * static_cast<double>(rows.size()));
  if (rare + common == 0 || rows.size() <= std::max<std::size_t>(rare + common, 2)) return 0;

  const std::vector<float> densities = measure(bags.vectors(), rows, monitor);
  std::vector<float> sorted = densities;
  std::ranges::sort(sorted);
  const float least = sorted[rare];
  const float most = sorted[sorted.size() - 1 - common];
  std::size_t spared = 0;
  for (std::size_t text = 0, index = 0; text < bags.size(); ++text) {
    std::vector<std::size_t> dropped;
    const std::vector<std::size_t> own = bags.rows_of(text);
    for (const std::size_t row : own) {
      if (const float density = densities[index++]; density < least || density > most) dropped.push_back(row);
    }
    if (dropped.size() < own.size()) {
      for (const std::size_t row : dropped) bags.leave_out(row);
    } else if (!own.empty()) {
      ++spared;
    }
  }
  return spared;
}

}  // namespace conspect
