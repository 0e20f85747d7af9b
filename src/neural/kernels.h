#pragma once

#include <cstdint>
#include <span>

#include "base/matrix.h"

namespace conspect {

// The steps of a transformer between its matrix products, in vector code. Each works row by row.

/// GELU in its exact form, x Φ(x), to within 2e-6.
void apply_gelu(MutableView rows);

struct Norm {
  std::span<const float> gain;
  std::span<const float> shift;
  float epsilon = 0;
};

/// With x = row + addend's row: row = (x - mean) / sqrt(variance + epsilon) * gain + shift.
void add_and_norm(MutableView rows, MatrixView addend, const Norm& norm);

struct Range {
  float low = 0;
  float high = 0;
};

/// The least and greatest of one or more values.
Range range_of(std::span<const float> row);

/// A row's values as bytes: value ≈ step * (byte - 128) + middle.
struct ByteScale {
  float step = 0;
  float middle = 0;
};

/// Spreads the row's own range over the bytes 0 to 255.
ByteScale quantize(std::span<const float> row, std::uint8_t* bytes);

/// Rounds values of at most 127 steps to whole multiples of `step`, and returns the multiples' total.
std::int32_t round_to_multiples(std::span<const float> row, float step, std::int8_t* multiples);

/// By output of a layer: the step of its rounded weights, their total, and its bias.
struct OutputScales {
  const float* steps;
  const float* totals;
  const float* bias;
};

/// A layer's output from the product of bytes: out = scale.step * steps * sums + scale.middle * totals + bias.
/// The inputs are padded to a multiple of 16.
void dequantize(const std::int32_t* sums, ByteScale scale, OutputScales outputs, std::span<float> out);

}  // namespace conspect
