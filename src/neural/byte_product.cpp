#include "neural/byte_product.h"

#include <oneapi/dnnl/dnnl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <new>

#include "base/parallel.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace conspect {

namespace {

// A tile is 5 rows by 16 outputs: ten registers of 16-bit sums, two for each output. Of each four inputs, the
// first two go to one sum and the last two to the other, so a run of 32 inputs puts sixteen products in each.
constexpr std::size_t kTileRows = 5;
constexpr std::size_t kTileOutputs = 16;
constexpr std::size_t kRun = 32;

constexpr std::size_t round_up(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

constexpr std::size_t sum_of_input(std::size_t input) {
  return input / 2 % 2;
}

/// The least step that rules out overflow. A pair of weights meets bytes up to 255 in a saturating instruction,
/// so their sizes may total 128; a sum's sixteen meet values within ±128, so 255. Rounding adds up to ½ each.
float safe_step(std::span<const float> weights) {
  float step = 1e-20F;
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

#ifdef __x86_64__
__attribute__((target("avx2"))) void multiply_tile(const std::uint8_t* bytes, std::size_t depth, const __m256i* weights,
                                                   const __m256i* offsets, std::int32_t* out, std::size_t stride) {
  __m256i totals[kTileRows][2] = {};
  for (std::size_t begin = 0; begin < depth; begin += kRun, offsets += 2) {
    __m256i sums[kTileRows][2];
#pragma GCC unroll 8
    for (auto& row : sums) row[0] = _mm256_loadu_si256(offsets), row[1] = _mm256_loadu_si256(offsets + 1);
#pragma GCC unroll 8
    for (std::size_t input = 0; input < kRun; input += 4, weights += 2) {
      const __m256i left = _mm256_loadu_si256(weights);
      const __m256i right = _mm256_loadu_si256(weights + 1);
#pragma GCC unroll 8
      for (std::size_t row = 0; row < kTileRows; ++row) {
        const __m256i four = _mm256_broadcastd_epi32(_mm_loadu_si32(bytes + row * depth + begin + input));
        // The sums may wrap around on the way; they end in range.
        sums[row][0] = _mm256_add_epi16(sums[row][0], _mm256_maddubs_epi16(four, left));
        sums[row][1] = _mm256_add_epi16(sums[row][1], _mm256_maddubs_epi16(four, right));
        // Keeps the compiler from reordering the additions, which would spill the registers.
        asm("" : "+x"(sums[row][0]), "+x"(sums[row][1]));
      }
    }
#pragma GCC unroll 16
    for (std::size_t at = 0; at < 2 * kTileRows; ++at) {
      __m256i& total = totals[at / 2][at % 2];
      total = _mm256_add_epi32(total, _mm256_madd_epi16(sums[at / 2][at % 2], _mm256_set1_epi16(1)));
      asm("" : "+m"(total));
    }
  }
#pragma GCC unroll 16
  for (std::size_t at = 0; at < 2 * kTileRows; ++at) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + at / 2 * stride) + at % 2, totals[at / 2][at % 2]);
  }
}
#endif

}  // namespace

std::optional<ByteKernel> fastest_byte_kernel() {
  const auto has = [found = dnnl_get_effective_cpu_isa()](dnnl_cpu_isa_t wanted) { return (found & wanted) == wanted; };
  if (has(dnnl_cpu_isa_avx512_core_vnni) || has(dnnl_cpu_isa_avx2_vnni)) return ByteKernel::kLibrary;
  if (has(dnnl_cpu_isa_avx2)) return ByteKernel::kShortSums;
  return std::nullopt;
}

ByteWeights::ByteWeights(MatrixView weights, ByteKernel kernel)
    : kernel_(kernel),
      depth_(round_up(weights.columns, kRun)),
      steps_(round_up(weights.rows, kTileOutputs)),
      totals_(width()),
      weights_(width() * depth_),
      offsets_(width()),
      short_offsets_(2 * width() * depth_ / kRun) {
  parallel_blocks(weights.rows, 4 * kTileOutputs, [&](std::size_t begin, std::size_t end) {
    for (std::size_t output = begin; output < end; ++output) {
      steps_[output] = safe_step(weights.row(output));
      for (std::size_t input = 0; input < weights.columns; ++input) {
        const auto rounded = static_cast<std::int8_t>(std::lrint(weights.row(output)[input] / steps_[output]));
        weights_[position(output, input)] = rounded;
        offsets_[output] -= 128 * rounded;
        const std::size_t run = output / kTileOutputs * (depth_ / kRun) + input / kRun;
        short_offsets_[2 * (run * kTileOutputs + output % kTileOutputs) + sum_of_input(input)] -= 128 * rounded;
      }
      totals_[output] = steps_[output] * static_cast<float>(offsets_[output]) / -128;
    }
  });
}

std::size_t ByteWeights::padded_rows(std::size_t rows) {
  return round_up(rows, kTileRows);
}

std::size_t ByteWeights::position(std::size_t output, std::size_t input) const {
  if (kernel_ == ByteKernel::kLibrary) return output * depth_ + input;
  const std::size_t tile = output / kTileOutputs * kTileOutputs * depth_;
  return tile + (input / 4 * kTileOutputs + output % kTileOutputs) * 4 + input % 4;
}

void ByteWeights::multiply_short_sums([[maybe_unused]] const std::uint8_t* bytes, [[maybe_unused]] std::size_t rows,
                                      [[maybe_unused]] std::int32_t* sums) const {
#ifdef __x86_64__
  for (std::size_t output = 0; output < width(); output += kTileOutputs) {
    const auto* weights = reinterpret_cast<const __m256i*>(&weights_[output * depth_]);
    const auto* offsets = reinterpret_cast<const __m256i*>(&short_offsets_[2 * output * depth_ / kRun]);
    for (std::size_t row = 0; row < rows; row += kTileRows) {
      multiply_tile(bytes + row * depth_, depth_, weights, offsets, sums + row * width() + output, width());
    }
  }
#endif
}

void ByteWeights::multiply(const std::uint8_t* bytes, std::size_t rows, std::int32_t* sums) const {
  if (kernel_ == ByteKernel::kShortSums) return multiply_short_sums(bytes, rows, sums);
  const auto outputs = static_cast<dnnl_dim_t>(width());
  const auto inputs = static_cast<dnnl_dim_t>(depth_);
  const ThreadLimit alone(1);
  if (dnnl_gemm_u8s8s32('N', 'T', 'R', static_cast<dnnl_dim_t>(rows), outputs, inputs, 1, bytes, inputs, 0,
                        weights_.data(), inputs, 0, 0, sums, outputs, offsets_.data()) != dnnl_success) {
    throw std::bad_alloc();
  }
}

}  // namespace conspect
