#pragma once

#include <span>

#include "base/matrix.h"

namespace conspect {

// Arithmetic on vectors of equal length. Sums run in a fixed order, so a result depends on nothing but the
// operands and the processor: unlike a matrix product, not on the batch.

float dot(std::span<const float> a, std::span<const float> b);

/// The dot product of each row with `vector`.
void dot_each(MatrixView rows, std::span<const float> vector, std::span<float> products);

/// into += scale * values.
void add_scaled(std::span<float> into, std::span<const float> values, float scale = 1);

/// Scales to unit length and returns the former length. A zero vector stays zero.
float normalize(std::span<float> values);

void scale(std::span<float> values, float factor);

/// The index of the first value above `threshold`, or else the size.
std::size_t first_above(std::span<const float> values, float threshold);
/// The same, with a threshold for each value.
std::size_t first_above(std::span<const float> values, std::span<const float> thresholds);

}  // namespace conspect
