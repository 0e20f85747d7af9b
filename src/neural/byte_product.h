#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/matrix.h"

namespace conspect {

/// Who multiplies bytes. Both are exact, so they give the same sums.
enum class ByteKernel {
  /// oneDNN, for processors with dot-product instructions (VNNI or AMX).
  kLibrary,
  /// Ours, for AVX2 without them.
  kShortSums,
};

/// The kernel that beats 32-bit floats on this processor, if one does, judged by its features alone.
std::optional<ByteKernel> fastest_byte_kernel();

/// Weights, outputs by inputs, rounded to whole multiples of a step for each output.
///
/// AVX2 multiplies bytes into 16-bit sums, and widening those costs as much as the multiplying. So each step is
/// made just large enough that sixteen products, whatever the input, sum to 16 bits, and are widened once.
class ByteWeights {
 public:
  ByteWeights(MatrixView weights, ByteKernel kernel);

  /// Sizes as `multiply` wants them, padded to whole tiles.
  std::size_t depth() const { return depth_; }
  std::size_t width() const { return steps_.size(); }
  static std::size_t padded_rows(std::size_t rows);

  /// By output: its step, and the total of its rounded weights.
  const std::vector<float>& steps() const { return steps_; }
  const std::vector<float>& totals() const { return totals_; }
  /// sums = (bytes - 128) times the rounded weights. `bytes` has padded rows of `depth()`; `sums` of `width()`.
  void multiply(const std::uint8_t* bytes, std::size_t rows, std::int32_t* sums) const;

 private:
  std::size_t position(std::size_t output, std::size_t input) const;
  void multiply_short_sums(const std::uint8_t* bytes, std::size_t rows, std::int32_t* sums) const;

  ByteKernel kernel_;
  std::size_t depth_;
  std::vector<float> steps_;
  std::vector<float> totals_;
  std::vector<std::int8_t> weights_;
  /// What takes the 128 out again: by output for the library, and by 16-bit sum for our kernel.
  std::vector<std::int32_t> offsets_;
  std::vector<std::uint16_t> short_offsets_;
};

}  // namespace conspect
