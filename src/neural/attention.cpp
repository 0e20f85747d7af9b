#include "neural/attention.h"

#include <algorithm>
#include <cmath>

#include "neural/aligned.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/attention.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "neural/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace conspect::HWY_NAMESPACE {

// Scores are held with a row per key and a lane per query, so the softmax never sums across lanes.
constexpr std::size_t kQueries = 2 * kLanes;
constexpr std::size_t kTileRows = kLanes == 16 ? 8 : 4;
constexpr float kLog2E = 1.44269504F;

/// One head's operands, copied close together and padded with zeros to whole tiles.
struct Head {
  std::size_t tokens;
  std::size_t width;
  /// The distance between rows of `keys` and of `values`.
  std::size_t stride;
  float* keys;
  float* values;
  /// In powers of two, by query - key + tokens - 1; or null.
  float* bias;
  /// For the queries in hand: a row of kQueries for each dimension, and for each key.
  float* queries;
  float* scores;
};

/// 2^x for x <= 0, as 2^n 2^r with |r| <= 1/2, where a minimax polynomial errs by 3e-7. It stops at 2^-80,
/// which keeps later products clear of slow subnormal numbers.
HWY_INLINE Vector power_of_two(Vector x) {
  const Vector power = hn::Max(x, splat(-80));
  const Vector rounder = splat(0x1.8p23F);  // adding it leaves n in the lowest bits
  const Vector whole = hn::Add(power, rounder);
  const Vector r = hn::Sub(power, hn::Sub(whole, rounder));
  Vector series = hn::MulAdd(hn::MulAdd(splat(1.327647e-3F), r, splat(9.675541e-3F)), r, splat(5.550713e-2F));
  series = hn::MulAdd(hn::MulAdd(hn::MulAdd(series, r, splat(0.2402212F)), r, splat(0.69314697F)), r, splat(1));
  const hn::RebindToUnsigned<Tag> bits;
  return hn::BitCast(Tag(), hn::Add(hn::BitCast(bits, series), hn::ShiftLeft<23>(hn::BitCast(bits, whole))));
}

HWY_INLINE void copy_padded(MatrixView from, float* to, std::size_t stride) {
  for (std::size_t row = 0; row < from.rows; ++row, to += stride) {
    const float* values = from.row(row).data();
    std::size_t at = 0;
    for (; at + kLanes <= from.columns; at += kLanes) store(load(values + at), to + at);
    for (; at < stride; ++at) to[at] = at < from.columns ? values[at] : 0;
  }
  for (std::size_t at = 0; at < (round_up(from.rows, kTileRows) - from.rows) * stride; at += kLanes) {
    store(splat(0), to + at);
  }
}

/// Turns `lanes` queries into columns. Lanes past the last query repeat it.
HWY_INLINE void transpose_queries(MatrixView queries, std::size_t lanes, float* columns) {
  using Four = float __attribute__((vector_size(16), aligned(4), may_alias));
  for (std::size_t first = 0; first < lanes; first += 4) {
    const float* rows[4];
#pragma GCC unroll 4
    for (std::size_t row = 0; row < 4; ++row) rows[row] = queries.row(std::min(first + row, queries.rows - 1)).data();
    std::size_t at = 0;
    for (; kLanes >= 4 && at + 4 <= queries.columns; at += 4) {
      const Four a = *reinterpret_cast<const Four*>(rows[0] + at), b = *reinterpret_cast<const Four*>(rows[1] + at);
      const Four c = *reinterpret_cast<const Four*>(rows[2] + at), d = *reinterpret_cast<const Four*>(rows[3] + at);
      const Four ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5),
                 ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
      const Four cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5),
                 cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
      Four* to = reinterpret_cast<Four*>(columns + at * kQueries + first);
      to[0] = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
      to[kQueries / 4] = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
      to[2 * kQueries / 4] = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
      to[3 * kQueries / 4] = __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7);
    }
    for (; at < queries.columns; ++at) {
      for (std::size_t row = 0; row < 4 && first + row < lanes; ++row)
        columns[at * kQueries + first + row] = rows[row][at];
    }
  }
}

/// Scores the queries from `first` on against every key, in powers of two, and gives each query's highest.
template <std::size_t kVectors>
HWY_INLINE void score(const Head& head, std::size_t first, Vector (&highest)[kVectors]) {
  const Vector scale = splat(kLog2E / std::sqrt(static_cast<float>(head.width)));
  for (Vector& each : highest) each = splat(-1e30F);
  for (std::size_t begin = 0; begin < head.tokens; begin += kTileRows) {
    const Tile<kTileRows, kVectors> tile({head.keys + begin * head.stride, head.stride, 1},
                                         {head.queries, kLanes, kQueries}, head.width);
#pragma GCC unroll 16
    for (std::size_t at = 0; at < kTileRows * kVectors; ++at) {
      const std::size_t key = begin + at / kVectors;
      const std::size_t lane = at % kVectors * kLanes;
      if (key >= head.tokens) continue;
      Vector scores = hn::Mul(tile.sums[at / kVectors][at % kVectors], scale);
      if (head.bias != nullptr) scores = hn::Add(scores, load(head.bias + first + lane + (head.tokens - 1 - key)));
      highest[at % kVectors] = hn::Max(highest[at % kVectors], scores);
      store(scores, head.scores + key * kQueries + lane);
    }
  }
}

/// out = the rows of values, weighted by each query's scores and share.
HWY_INLINE void mix_values(const Head& head, const float* shares, MutableView out) {
  constexpr std::size_t kRows = std::min(kTileRows, kLanes);
  for (std::size_t begin = 0; begin < out.rows; begin += kRows) {
    for (std::size_t column = 0; column < head.width; column += 2 * kLanes) {
      const Tile<kRows, 2> tile({head.scores + begin, 1, kQueries}, {head.values + column, kLanes, head.stride},
                                head.tokens);
#pragma GCC unroll 16
      for (std::size_t at = 0; at < 2 * kRows; ++at) {
        const std::size_t query = begin + at / 2;
        const std::size_t own = column + at % 2 * kLanes;
        if (query >= out.rows || own >= head.width) continue;
        store_within(hn::Mul(tile.sums[at / 2][at % 2], splat(shares[query])), &out.row(query)[own], head.width - own);
      }
    }
  }
}

/// Attention for as many of the queries from `first` on as `kVectors` hold.
template <std::size_t kVectors>
HWY_INLINE void attend_some(const Head& head, MatrixView queries, std::size_t first, MutableView out) {
  const std::size_t end = std::min(first + kVectors * kLanes, head.tokens);
  transpose_queries(queries.row_range(first, end), kVectors * kLanes, head.queries);
  Vector highest[kVectors];
  score(head, first, highest);
  float shares[kQueries];
  for (std::size_t vector = 0; vector < kVectors; ++vector) {
    Vector total = splat(0);
    float* scores = head.scores + vector * kLanes;
    for (std::size_t left = head.tokens; left > 0; --left, scores += kQueries) {
      const Vector weights = power_of_two(hn::Sub(load(scores), highest[vector]));
      total = hn::Add(total, weights);
      store(weights, scores);
    }
    store(hn::Div(splat(1), total), shares + vector * kLanes);
  }
  mix_values(head, shares, out.row_range(first, end));
}

void attend_kernel(MatrixView queries, MatrixView keys, MatrixView values, std::span<const float> distance_bias,
                   MutableView out) {
  Head head{.tokens = keys.rows, .width = keys.columns, .stride = round_up(keys.columns, 2 * kLanes)};
  const std::size_t rows = round_up(head.tokens, kTileRows);
  thread_local AlignedVector<float> memory;
  head.keys = at_least(memory, 2 * rows * head.stride + (head.width + rows + 1) * kQueries + 2 * rows);
  head.values = head.keys + rows * head.stride;
  head.queries = head.values + rows * head.stride;
  head.scores = head.queries + head.width * kQueries;
  copy_padded(keys, head.keys, head.stride);
  copy_padded(values, head.values, head.stride);
  if (!distance_bias.empty()) {
    head.bias = head.scores + rows * kQueries;
    const std::size_t furthest = distance_bias.size() / 2 + head.tokens - 1;
    for (std::size_t at = 0; at < 2 * head.tokens + kQueries; ++at) {
      head.bias[at] = at + 1 < 2 * head.tokens ? kLog2E * distance_bias[furthest - at] : 0;
    }
  }
  std::size_t first = 0;
  for (; first + kLanes < head.tokens; first += kQueries) attend_some<2>(head, queries, first, out);
  if (first < head.tokens) attend_some<1>(head, queries, first, out);
}

}  // namespace conspect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conspect {

HWY_EXPORT(attend_kernel);

void attend(MatrixView queries, MatrixView keys, MatrixView values, std::span<const float> distance_bias,
            MutableView out) {
  HWY_DYNAMIC_DISPATCH(attend_kernel)(queries, keys, values, distance_bias, out);
}

}  // namespace conspect
#endif
