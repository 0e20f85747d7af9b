#include "neural/byte_tiles.h"

#include <stdexcept>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace conspect {

#ifdef __x86_64__
namespace {

constexpr std::size_t kShortSumRows = 5;
constexpr std::size_t kDotRows = kMostTileRows;
constexpr std::size_t kDotPanels = kMostTileOutputs / kPanelOutputs;

__attribute__((target("avx2"), always_inline)) inline __m256i load_256(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}

__attribute__((target("avx2,fma"), always_inline)) inline void write_short_sums(const __m256i (&sums)[kShortSumRows][2],
                                                                                const ByteTile tile, float* out,
                                                                                std::size_t stride) {
#pragma GCC unroll 16
  for (std::size_t at = 0; at < 2 * kShortSumRows; ++at) {
    const ByteScale scale = tile.scales[at / 2];
    const std::size_t output = at % 2 * 8;
    const __m256 step = _mm256_mul_ps(_mm256_set1_ps(scale.step), _mm256_loadu_ps(tile.outputs.steps + output));
    const __m256 offset = _mm256_fmadd_ps(_mm256_set1_ps(scale.middle), _mm256_loadu_ps(tile.outputs.totals + output),
                                          _mm256_loadu_ps(tile.outputs.bias + output));
    _mm256_storeu_ps(out + at / 2 * stride + output,
                     _mm256_fmadd_ps(step, _mm256_cvtepi32_ps(sums[at / 2][at % 2]), offset));
  }
}

__attribute__((target("avx2,fma"))) void multiply_short_sums(const ByteTile& tile, float* out, std::size_t stride) {
  const std::uint8_t* const bytes = tile.bytes;
  const std::size_t depth = tile.depth;
  const auto* weights = reinterpret_cast<const __m256i*>(tile.panels);
  const auto* offsets = reinterpret_cast<const __m256i*>(tile.short_offsets);
  __m256i totals[kShortSumRows][2] = {};
  for (std::size_t begin = 0; begin < depth; begin += kRun, offsets += 2) {
    __m256i sums[kShortSumRows][2];
#pragma GCC unroll 8
    for (auto& row : sums) row[0] = load_256(offsets), row[1] = load_256(offsets + 1);
#pragma GCC unroll 8
    for (std::size_t input = 0; input < kRun; input += 4, weights += 2) {
      const __m256i left = load_256(weights);
      const __m256i right = load_256(weights + 1);
#pragma GCC unroll 8
      for (std::size_t row = 0; row < kShortSumRows; ++row) {
        const __m256i four = _mm256_broadcastd_epi32(_mm_loadu_si32(bytes + row * depth + begin + input));
        // The sums may wrap around on the way; they end in range.
        sums[row][0] = _mm256_add_epi16(sums[row][0], _mm256_maddubs_epi16(four, left));
        sums[row][1] = _mm256_add_epi16(sums[row][1], _mm256_maddubs_epi16(four, right));
        // Keeps the compiler from reordering the additions, which would spill the registers.
        asm("" : "+x"(sums[row][0]), "+x"(sums[row][1]));
      }
    }
#pragma GCC unroll 16
    for (std::size_t at = 0; at < 2 * kShortSumRows; ++at) {
      __m256i& total = totals[at / 2][at % 2];
      total = _mm256_add_epi32(total, _mm256_madd_epi16(sums[at / 2][at % 2], _mm256_set1_epi16(1)));
      asm("" : "+m"(total));
    }
  }
  write_short_sums(totals, tile, out, stride);
}

__attribute__((target("avx512f,avx512vnni"))) void multiply_dots(const ByteTile& operands, float* out,
                                                                 std::size_t stride) {
  const ByteTile tile = operands;  // which no store can change
  __m512i sums[kDotRows][kDotPanels];
#pragma GCC unroll 32
  for (std::size_t at = 0; at < kDotRows * kDotPanels; ++at) {
    sums[at / kDotPanels][at % kDotPanels] = _mm512_loadu_si512(tile.offsets + at % kDotPanels * kPanelOutputs);
  }
  for (std::size_t input = 0; input < tile.depth; input += 4) {
    __m512i weights[kDotPanels];
#pragma GCC unroll 4
    for (std::size_t panel = 0; panel < kDotPanels; ++panel) {
      weights[panel] = _mm512_loadu_si512(tile.panels + (panel * tile.depth + input) * kPanelOutputs);
    }
#pragma GCC unroll 8
    for (std::size_t row = 0; row < kDotRows; ++row) {
      const __m512i four = _mm512_set1_epi32(_mm_cvtsi128_si32(_mm_loadu_si32(tile.bytes + row * tile.depth + input)));
#pragma GCC unroll 4
      for (std::size_t panel = 0; panel < kDotPanels; ++panel) {
        // Given the intrinsic, GCC copies each sum to another register and back.
        asm("vpdpbusd %2, %1, %0" : "+v"(sums[row][panel]) : "v"(four), "v"(weights[panel]));
      }
    }
  }
#pragma GCC unroll 4
  for (std::size_t panel = 0; panel < kDotPanels; ++panel) {
    const std::size_t output = panel * kPanelOutputs;
    const __m512 steps = _mm512_loadu_ps(tile.outputs.steps + output);
    const __m512 totals = _mm512_loadu_ps(tile.outputs.totals + output);
    const __m512 bias = _mm512_loadu_ps(tile.outputs.bias + output);
#pragma GCC unroll 8
    for (std::size_t row = 0; row < kDotRows; ++row) {
      const __m512 step = _mm512_mul_ps(_mm512_set1_ps(tile.scales[row].step), steps);
      const __m512 offset = _mm512_fmadd_ps(_mm512_set1_ps(tile.scales[row].middle), totals, bias);
      const __m512 sum = _mm512_maskz_cvtepi32_ps(0xFFFF, sums[row][panel]);
      _mm512_storeu_ps(out + row * stride + output, _mm512_fmadd_ps(step, sum, offset));
    }
  }
}

}  // namespace
#endif

TileKernel tile_kernel([[maybe_unused]] ByteKernel kernel) {
#ifdef __x86_64__
  if (kernel == ByteKernel::kShortSums) return {kShortSumRows, kPanelOutputs, multiply_short_sums};
  if (kernel == ByteKernel::kDots) return {kDotRows, kMostTileOutputs, multiply_dots};
#endif
  throw std::logic_error("no tiles for this kernel");
}

}  // namespace conspect
