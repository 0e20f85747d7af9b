#pragma once

#include <span>
#include <vector>

#include "base/vector_math.h"

namespace conspect {

/// Reads one property off a vector.
struct LinearProbe {
  std::vector<float> weights;
  float bias = 0;

  float operator()(std::span<const float> vector) const { return weights.empty() ? 0 : dot(weights, vector) + bias; }
};

/// Ridge regression, with `ridge` as in `solve_ridge`.
LinearProbe fit_probe(Matrix vectors, std::span<const float> targets, float ridge);

}  // namespace conspect
