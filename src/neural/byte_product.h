#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/matrix.h"
#include "neural/aligned.h"
#include "neural/kernels.h"

namespace conspect {

/// Who multiplies bytes. All sum exactly, without saturating.
enum class ByteKernel {
  /// oneDNN, for processors with AMX or AVX-VNNI.
  kLibrary,
  /// Ours, for AVX2 without dot-product instructions.
  kShortSums,
  /// Ours, for the 512-bit dot products of AVX-512 VNNI.
  kDots,
};

/// Whether this processor has the kernel's instructions.
bool can_run(ByteKernel kernel);

/// The kernel that beats 32-bit floats on this processor, if one does, judged by its features alone.
std::optional<ByteKernel> fastest_byte_kernel();

/// Rows rounded to bytes, each with a scale of its own, and padded to whole tiles.
class ByteRows {
 public:
  void assign(MatrixView rows);

  const std::uint8_t* bytes() const { return bytes_.data(); }
  const ByteScale* scales() const { return scales_.data(); }

 private:
  AlignedVector<std::uint8_t> bytes_;
  AlignedVector<ByteScale> scales_;
};

/// A layer's weights, rounded to whole multiples of a step for each output, and laid out once for a kernel.
class ByteWeights {
 public:
  /// `weights` is outputs by inputs.
  ByteWeights(MatrixView weights, std::span<const float> bias, ByteKernel kernel);

  float step(std::size_t output) const { return steps_[output]; }
  /// out = input weights' + bias.
  void multiply(const ByteRows& input, MutableView out) const;

 private:
  void lay_out(std::size_t output, std::span<const std::int8_t> multiples);
  void multiply_by_library(const ByteRows& input, MutableView out) const;
  void multiply_by_tiles(const ByteRows& input, MutableView out) const;

  ByteKernel kernel_;
  // Inputs and outputs are padded to whole tiles.
  std::size_t depth_;
  AlignedVector<float> steps_;
  AlignedVector<float> totals_;
  AlignedVector<float> bias_;
  AlignedVector<std::int8_t> weights_;
  /// What takes the 128 out of the input's bytes again: by output, or for kShortSums by 16-bit sum.
  AlignedVector<std::int32_t> offsets_;
  AlignedVector<std::uint16_t> short_offsets_;
};

}  // namespace conspect
