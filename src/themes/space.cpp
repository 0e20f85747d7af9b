#include "themes/space.h"

#include <cmath>

#include "base/decompositions.h"
#include "base/parallel.h"
#include "base/vector_math.h"

namespace conspect {

namespace {

constexpr std::size_t kDirections = 96;
// The leading directions carry subjects and the later ones wording, so the former count a little more.
constexpr float kEmphasis = 0.07F;
// The mean of a few texts is mostly the texts themselves: taking it out whole would make any two of them opposites.
constexpr float kPriorTexts = 4;

}  // namespace

Space Space::fit(const Matrix& vectors) {
  Space space{.mean = mean_row(vectors)};
  scale(space.mean, 1 - kPriorTexts / (static_cast<float>(vectors.rows()) + kPriorTexts));
  Components components = principal_components(space.centre(vectors), kDirections);
  for (std::size_t index = 0; index < components.values.size(); ++index) {
    scale(components.directions.row(index), std::pow(components.values[index] / components.values[0], kEmphasis));
  }
  space.projection = std::move(components.directions);
  return space;
}

void Space::centre(std::span<float> vector) const {
  add_scaled(vector, mean, -1);
  normalize(vector);
}

void Space::reduce(std::span<const float> centred, std::span<float> reduced) const {
  dot_each(projection, centred, reduced);
  normalize(reduced);
}

Matrix Space::centre(Matrix vectors) const {
  parallel_blocks(vectors.rows(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) centre(vectors.row(row));
  });
  return vectors;
}

Matrix Space::reduce(const Matrix& centred) const {
  Matrix reduced(centred.rows(), projection.rows());
  parallel_blocks(centred.rows(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) reduce(centred.row(row), reduced.row(row));
  });
  return reduced;
}

}  // namespace conspect
