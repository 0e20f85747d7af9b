#pragma once

#include <cstdint>

#include "neural/byte_product.h"

namespace conspect {

/// Weights lie in panels of 16 outputs. A panel has a 64-byte line for every four inputs, and the line has the
/// four weights of each output in turn.
inline constexpr std::size_t kPanelOutputs = 16;

/// AVX2 multiplies bytes into 16-bit sums, and widening those costs as much as the multiplying. So kShortSums
/// widens only once in a run of 32 inputs. An output has two sums: of each four inputs, the first two go to one
/// and the last two to the other, which makes sixteen products in each.
inline constexpr std::size_t kRun = 32;

inline constexpr std::size_t kMostTileRows = 6;
inline constexpr std::size_t kMostTileOutputs = 64;

/// The operands of one block of a layer's output, each from the block's first row or output on.
struct ByteTile {
  /// Rows of `depth` bytes, which is a multiple of kRun.
  const std::uint8_t* bytes;
  const ByteScale* scales;
  std::size_t depth;
  const std::int8_t* panels;
  /// What the sums start from: by output, and for kShortSums by run, output and sum.
  const std::int32_t* offsets;
  const std::uint16_t* short_offsets;
  OutputScales outputs;
};

/// Multiplies a whole block in registers, and writes it as `dequantize` would, in rows `stride` apart.
struct TileKernel {
  std::size_t rows;
  std::size_t outputs;
  void (*multiply)(const ByteTile& tile, float* out, std::size_t stride);
};

/// For any kernel of ours that `can_run`.
TileKernel tile_kernel(ByteKernel kernel);

}  // namespace conspect
