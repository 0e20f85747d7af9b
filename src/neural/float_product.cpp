#include "neural/float_product.h"

#include <algorithm>

#include "base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/float_product.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "neural/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace conspect::HWY_NAMESPACE {

// Inputs are taken in slices, so that a slice of all rows stays in the cache. A slice's weights lie in panels,
// each of which holds, input by input, the weights of 16 outputs.
constexpr std::size_t kSlice = 384;
constexpr std::size_t kPanel = 16;
constexpr std::size_t kMostTileOutputs = 4 * kPanel;
// AVX-512 has 32 registers for a tile and its operands; the others are given 16.
constexpr std::size_t kTileVectors = kLanes == 16 ? 4 : 2;
constexpr std::size_t kTileRows = 6;

/// Adds to `kRows` rows of the outputs that start at `column`; given a `bias`, it starts from that instead.
template <std::size_t kRows>
HWY_INLINE void multiply_tile(MatrixView input, const float* panels, const float* ahead, const float* bias,
                              std::size_t column, MutableView out) {
  const Operand weights{panels + column / kPanel * kPanel * input.columns + column % kPanel,
                        kLanes == kPanel ? kPanel * input.columns : kLanes, kPanel};
  const Tile<kRows, kTileVectors, true> tile({input.data, input.stride, 1}, weights, input.columns, ahead);
  float* const to = out.data + column;
  const float* const start = bias != nullptr ? bias + column : to;
  const std::size_t start_stride = bias != nullptr ? 0 : out.stride;
  if (column + kTileVectors * kLanes <= out.columns) {
#pragma GCC unroll 32
    for (std::size_t at = 0; at < kRows * kTileVectors; ++at) {
      const std::size_t row = at / kTileVectors, output = at % kTileVectors * kLanes;
      store(hn::Add(load(start + row * start_stride + output), tile.sums[row][at % kTileVectors]),
            to + row * out.stride + output);
    }
    return;
  }
  float edge[kRows][kTileVectors * kLanes];
#pragma GCC unroll 32
  for (std::size_t at = 0; at < kRows * kTileVectors; ++at) {
    store(tile.sums[at / kTileVectors][at % kTileVectors], &edge[at / kTileVectors][at % kTileVectors * kLanes]);
  }
  for (std::size_t row = 0; row < kRows; ++row) {
    for (std::size_t output = 0; column + output < out.columns; ++output) {
      to[row * out.stride + output] = start[row * start_stride + output] + edge[row][output];
    }
  }
}

void multiply_slice(MatrixView input, const float* panels, const float* bias, MutableView out) {
  constexpr std::size_t kOutputs = kTileVectors * kLanes;
  for (std::size_t column = 0; column < out.columns; column += kOutputs) {
    // A model's floats outgrow every cache, so the tiles of these outputs take turns at fetching the next ones'.
    const float* next = panels + (column + kOutputs) * input.columns;
    std::size_t row = 0;
    for (; row + kTileRows <= out.rows; row += kTileRows) {
      const float* ahead = next + std::min(row / kTileRows * 4, kOutputs) * input.columns;
      multiply_tile<kTileRows>(input.row_range(row, out.rows), panels, ahead, bias, column,
                               out.row_range(row, out.rows));
    }
    for (; row < out.rows; ++row) {
      multiply_tile<1>(input.row_range(row, out.rows), panels, next, bias, column, out.row_range(row, out.rows));
    }
  }
}

}  // namespace conspect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conspect {

using HWY_NAMESPACE::kMostTileOutputs;
using HWY_NAMESPACE::kPanel;
using HWY_NAMESPACE::kSlice;

HWY_EXPORT(multiply_slice);

FloatWeights::FloatWeights(MatrixView weights, std::span<const float> bias)
    : bias_(round_up(weights.rows, kMostTileOutputs)),
      // The last tiles fetch ahead, past the weights.
      panels_(bias_.size() * weights.columns + (kMostTileOutputs + 4) * kSlice) {
  std::ranges::copy(bias, bias_.begin());
  parallel_blocks(weights.rows, kPanel, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = 0; first < weights.columns; first += kSlice) {
      const MatrixView slice = weights.column_range(first, std::min(first + kSlice, weights.columns));
      float* panel = &panels_[first * bias_.size() + begin * slice.columns];
      for (std::size_t input = 0; input < slice.columns; ++input, panel += kPanel) {
        for (std::size_t output = begin; output < end; ++output) panel[output - begin] = slice.row(output)[input];
      }
    }
  });
}

void FloatWeights::multiply(MatrixView input, MutableView out) const {
  for (std::size_t first = 0; first < input.columns; first += kSlice) {
    const MatrixView slice = input.column_range(first, std::min(first + kSlice, input.columns));
    const float* bias = first == 0 ? bias_.data() : nullptr;
    HWY_DYNAMIC_DISPATCH(multiply_slice)(slice, &panels_[first * bias_.size()], bias, out);
  }
}

}  // namespace conspect
#endif
