#pragma once

#include <cstdint>
#include <span>

#include "base/matrix.h"

namespace conspect {

// The steps of a transformer between its matrix products, in vector code. Each works row by row.

/// row += bias.
void add_bias(MutableView rows, std::span<const float> bias);

/// row = GELU(row + bias), in its exact form x Φ(x), to within 1e-6.
void add_bias_gelu(MutableView rows, std::span<const float> bias);

struct Norm {
  std::span<const float> gain;
  std::span<const float> shift;
  float epsilon = 0;
};

/// With x = row + addend's row + bias: row = (x - mean) / sqrt(variance + epsilon) * gain + shift.
void add_and_norm(MutableView rows, MatrixView addend, std::span<const float> bias, const Norm& norm);

/// A row's values as bytes: value ≈ step * (byte - 128) + middle.
struct ByteScale {
  float step = 0;
  float middle = 0;
};

/// Spreads the row's own range over the bytes 0 to 255.
ByteScale quantize(std::span<const float> row, std::uint8_t* bytes);

/// The product of a row and weights from that of their bytes:
/// out = scale.step * weight_steps * sums + scale.middle * weight_totals.
void dequantize(const std::int32_t* sums, ByteScale scale, const float* weight_steps, const float* weight_totals,
                std::span<float> out);

}  // namespace conspect
