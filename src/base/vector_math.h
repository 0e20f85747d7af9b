#pragma once

#include <span>

namespace conspect {

// Arithmetic on vectors of equal length. Sums run in a fixed order, so a result depends on nothing but the
// operands and the processor: unlike a matrix product, not on the batch.

float dot(std::span<const float> a, std::span<const float> b);

/// into += scale * values.
void add_scaled(std::span<float> into, std::span<const float> values, float scale = 1);

/// Scales to unit length and returns the former length. A zero vector stays zero.
float normalize(std::span<float> values);

}  // namespace conspect
