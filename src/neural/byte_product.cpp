#include "neural/byte_product.h"

#include <oneapi/dnnl/dnnl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <new>

#include "base/parallel.h"
#include "neural/byte_tiles.h"

namespace conspect {

namespace {

/// Asks oneDNN, so that its ONEDNN_MAX_CPU_ISA can hide features.
bool has(dnnl_cpu_isa_t features) {
  return (dnnl_get_effective_cpu_isa() & features) == features;
}

constexpr std::size_t sum_of_input(std::size_t input) {
  return input / 2 % 2;
}

/// The least step at which kShortSums cannot overflow. A pair of weights meets bytes up to 255 in a saturating
/// instruction, so their sizes may total 128; a sum's sixteen meet values within ±128, so 255. Rounding adds up to ½
/// each.
float short_sum_step(std::span<const float> weights) {
  float step = 0;
  for (std::size_t begin = 0; begin < weights.size(); begin += kRun) {
    std::array<float, 2> totals{};
    for (std::size_t input = begin; input < std::min(begin + kRun, weights.size()); input += 2) {
      const float pair = std::abs(weights[input]) + (input + 1 < weights.size() ? std::abs(weights[input + 1]) : 0);
      totals[sum_of_input(input)] += pair;
      step = std::max(step, pair / 127);
    }
    step = std::max(step, std::max(totals[0], totals[1]) / 247);
  }
  return step;
}

float step_for(std::span<const float> weights, ByteKernel kernel) {
  const Range range = range_of(weights);
  const float step =
      kernel == ByteKernel::kShortSums ? short_sum_step(weights) : std::max(-range.low, range.high) / 127;
  return std::max(step, 1e-20F);
}

}  // namespace

bool can_run(ByteKernel kernel) {
  if (kernel == ByteKernel::kShortSums) return has(dnnl_cpu_isa_avx2);
  // Without dot-product instructions, oneDNN's sums saturate.
  return has(dnnl_cpu_isa_avx512_core_vnni) || (kernel == ByteKernel::kLibrary && has(dnnl_cpu_isa_avx2_vnni));
}

std::optional<ByteKernel> fastest_byte_kernel() {
  if (has(dnnl_cpu_isa_avx512_core_amx)) return ByteKernel::kLibrary;
  for (const ByteKernel kernel : {ByteKernel::kDots, ByteKernel::kLibrary, ByteKernel::kShortSums}) {
    if (can_run(kernel)) return kernel;
  }
  return std::nullopt;
}

void ByteRows::assign(MatrixView rows) {
  // The padding may hold anything: its weights are zero, and its rows are not kept.
  const std::size_t depth = round_up(rows.columns, kRun);
  std::uint8_t* bytes = at_least(bytes_, (rows.rows + kMostTileRows) * depth);
  ByteScale* scales = at_least(scales_, rows.rows + kMostTileRows);
  for (std::size_t row = 0; row < rows.rows; ++row) scales[row] = quantize(rows.row(row), bytes + row * depth);
}

ByteWeights::ByteWeights(MatrixView weights, std::span<const float> bias, ByteKernel kernel)
    : kernel_(kernel),
      depth_(round_up(weights.columns, kRun)),
      steps_(round_up(weights.rows, kMostTileOutputs)),
      totals_(steps_.size()),
      bias_(steps_.size()),
      weights_(steps_.size() * depth_),
      offsets_(steps_.size()),
      short_offsets_(kernel == ByteKernel::kShortSums ? 2 * weights_.size() / kRun : 0) {
  std::ranges::copy(bias, bias_.begin());
  parallel_blocks(weights.rows, kMostTileOutputs, [&](std::size_t begin, std::size_t end) {
    std::vector<std::int8_t> multiples(depth_);
    for (std::size_t output = begin; output < end; ++output) {
      steps_[output] = step_for(weights.row(output), kernel);
      const std::int32_t total = round_to_multiples(weights.row(output), steps_[output], multiples.data());
      totals_[output] = steps_[output] * static_cast<float>(total);
      offsets_[output] = -128 * total;
      lay_out(output, multiples);
    }
  });
}

void ByteWeights::lay_out(std::size_t output, std::span<const std::int8_t> multiples) {
  if (kernel_ == ByteKernel::kLibrary) {
    std::ranges::copy(multiples, &weights_[output * depth_]);
    return;
  }
  const std::size_t panel = output / kPanelOutputs * kPanelOutputs * depth_;
  std::int8_t* const own = &weights_[panel + output % kPanelOutputs * 4];
  for (std::size_t input = 0; input < multiples.size(); input += 4) {
    std::copy_n(&multiples[input], 4, own + input * kPanelOutputs);
  }
  if (kernel_ != ByteKernel::kShortSums) return;
  for (std::size_t input = 0; input < depth_; input += 2) {
    const std::size_t sums = panel / kRun + input / kRun * kPanelOutputs + output % kPanelOutputs;
    short_offsets_[2 * sums + sum_of_input(input)] -= 128 * (multiples[input] + multiples[input + 1]);
  }
}

void ByteWeights::multiply_by_library(const ByteRows& input, MutableView out) const {
  thread_local AlignedVector<std::int32_t> memory;
  std::int32_t* sums = at_least(memory, out.rows * steps_.size());
  const auto outputs = static_cast<dnnl_dim_t>(steps_.size());
  const auto inputs = static_cast<dnnl_dim_t>(depth_);
  const ThreadLimit alone(1);
  if (dnnl_gemm_u8s8s32('N', 'T', 'R', static_cast<dnnl_dim_t>(out.rows), outputs, inputs, 1, input.bytes(), inputs, 0,
                        weights_.data(), inputs, 0, 0, sums, outputs, offsets_.data()) != dnnl_success) {
    throw std::bad_alloc();
  }
  for (std::size_t row = 0; row < out.rows; ++row) {
    dequantize(sums + row * steps_.size(), input.scales()[row], {steps_.data(), totals_.data(), bias_.data()},
               out.row(row));
  }
}

void ByteWeights::multiply_by_tiles(const ByteRows& input, MutableView out) const {
  const TileKernel kernel = tile_kernel(kernel_);
  for (std::size_t output = 0; output < out.columns; output += kernel.outputs) {
    ByteTile tile{.depth = depth_,
                  .panels = &weights_[output * depth_],
                  .offsets = &offsets_[output],
                  .short_offsets = short_offsets_.empty() ? nullptr : &short_offsets_[2 * output * depth_ / kRun],
                  .outputs = {&steps_[output], &totals_[output], &bias_[output]}};
    const std::size_t outputs = std::min(kernel.outputs, out.columns - output);
    for (std::size_t row = 0; row < out.rows; row += kernel.rows) {
      tile.bytes = input.bytes() + row * depth_;
      tile.scales = input.scales() + row;
      const std::size_t rows = std::min(kernel.rows, out.rows - row);
      if (rows == kernel.rows && outputs == kernel.outputs) {
        kernel.multiply(tile, &out.row(row)[output], out.stride);
        continue;
      }
      std::array<float, kMostTileRows * kMostTileOutputs> edge;
      kernel.multiply(tile, edge.data(), kMostTileOutputs);
      for (std::size_t kept = 0; kept < rows; ++kept) {
        std::copy_n(&edge[kept * kMostTileOutputs], outputs, &out.row(row + kept)[output]);
      }
    }
  }
}

void ByteWeights::multiply(const ByteRows& input, MutableView out) const {
  if (kernel_ == ByteKernel::kLibrary) return multiply_by_library(input, out);
  multiply_by_tiles(input, out);
}

}  // namespace conspect
