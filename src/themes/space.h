#pragma once

#include <span>
#include <vector>

#include "base/matrix.h"

namespace conspect {

/// Where themes are drawn: what all texts share is taken out, and the directions in which they differ most are kept.
struct Space {
  std::vector<float> mean;
  /// A row for each direction.
  Matrix projection;

  /// From unit vectors.
  static Space fit(const Matrix& vectors);

  /// Less the mean, and of unit length again.
  void centre(std::span<float> vector) const;
  /// Projects a centred vector, and scales it to unit length.
  void reduce(std::span<const float> centred, std::span<float> reduced) const;
  Matrix centre(Matrix vectors) const;
  Matrix reduce(const Matrix& centred) const;
};

}  // namespace conspect
