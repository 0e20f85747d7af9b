#include "neural/attention.h"

#include <cmath>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/attention.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "neural/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace conspect::HWY_NAMESPACE {

constexpr std::size_t kQueries = 4;  // handled together

/// out = a b for kQueries rows of a. The `width` of b is a multiple of two vectors; out's rows are `stride` apart.
HWY_INLINE void multiply_rows(const float* const* a, const float* b, std::size_t depth, std::size_t width, float* out,
                              std::size_t stride) {
  const std::size_t lanes = hn::Lanes(Tag());
  for (std::size_t column = 0; column < width; column += 2 * lanes) {
    Vector left0 = splat(0), left1 = left0, left2 = left0, left3 = left0;
    Vector right0 = left0, right1 = left0, right2 = left0, right3 = left0;
    for (std::size_t at = 0; at < depth; ++at) {
      const Vector left = hn::LoadU(Tag(), b + at * width + column);
      const Vector right = hn::LoadU(Tag(), b + at * width + column + lanes);
      left0 = hn::MulAdd(splat(a[0][at]), left, left0), right0 = hn::MulAdd(splat(a[0][at]), right, right0);
      left1 = hn::MulAdd(splat(a[1][at]), left, left1), right1 = hn::MulAdd(splat(a[1][at]), right, right1);
      left2 = hn::MulAdd(splat(a[2][at]), left, left2), right2 = hn::MulAdd(splat(a[2][at]), right, right2);
      left3 = hn::MulAdd(splat(a[3][at]), left, left3), right3 = hn::MulAdd(splat(a[3][at]), right, right3);
    }
    float* to = out + column;
    hn::StoreU(left0, Tag(), to), hn::StoreU(right0, Tag(), to + lanes);
    hn::StoreU(left1, Tag(), to + stride), hn::StoreU(right1, Tag(), to + stride + lanes);
    hn::StoreU(left2, Tag(), to + 2 * stride), hn::StoreU(right2, Tag(), to + 2 * stride + lanes);
    hn::StoreU(left3, Tag(), to + 3 * stride), hn::StoreU(right3, Tag(), to + 3 * stride + lanes);
  }
}

/// Replaces scores by e^(score - highest), and returns their sum. It writes a vector past their end.
HWY_INLINE float exponentiate(float* scores, std::size_t size) {
  const std::size_t lanes = hn::Lanes(Tag());
  hn::StoreU(splat(-1e30F), Tag(), scores + size);
  Vector top = splat(-1e30F);
  for (std::size_t at = 0; at < size; at += lanes) top = hn::Max(top, hn::LoadU(Tag(), scores + at));
  top = hn::MaxOfLanes(Tag(), top);
  Vector sums = splat(0);
  for (std::size_t at = 0; at < size; at += lanes) {
    const Vector weights = exp_of_negative(hn::Sub(hn::LoadU(Tag(), scores + at), top));
    sums = hn::Add(sums, weights);
    hn::StoreU(weights, Tag(), scores + at);
  }
  return sum_of(sums);
}

void attend_kernel(MatrixView queries, MatrixView keys, MatrixView values, std::span<const float> distance_bias,
                   MutableView out) {
  const std::size_t lanes = hn::Lanes(Tag());
  const auto padded = [=](std::size_t size) { return (size + 2 * lanes - 1) / (2 * lanes) * (2 * lanes); };
  const std::size_t tokens = keys.rows;
  const std::size_t width = keys.columns;
  const std::size_t wide = padded(width);
  const std::size_t long_row = padded(tokens);
  thread_local std::vector<float> memory;
  memory.assign(width * long_row + tokens * wide + kQueries * (wide + long_row + lanes), 0);
  float* const key_columns = memory.data();
  float* const value_rows = key_columns + width * long_row;
  float* const mixed = value_rows + tokens * wide;
  float* const scores = mixed + kQueries * wide;

  const float scale = 1 / std::sqrt(static_cast<float>(width));
  for (std::size_t token = 0; token < tokens; ++token) {
    for (std::size_t at = 0; at < width; ++at) key_columns[at * long_row + token] = scale * keys.row(token)[at];
    std::copy_n(values.row(token).data(), width, value_rows + token * wide);
  }
  for (std::size_t first = 0; first < tokens; first += kQueries) {
    const float* rows[kQueries];
    float sums[kQueries];
    for (std::size_t row = 0; row < kQueries; ++row) rows[row] = queries.row(std::min(first + row, tokens - 1)).data();
    multiply_rows(rows, key_columns, width, long_row, scores, long_row + lanes);
    for (std::size_t row = 0; row < kQueries; ++row) {
      float* own = scores + row * (long_row + lanes);
      for (std::size_t key = 0; key < tokens && first + row < tokens && !distance_bias.empty(); ++key) {
        own[key] += distance_bias[distance_bias.size() / 2 + key - first - row];
      }
      sums[row] = exponentiate(own, tokens);
      rows[row] = own;
    }
    multiply_rows(rows, value_rows, tokens, wide, mixed, wide);
    for (std::size_t row = 0; row < kQueries && first + row < tokens; ++row) {
      for (std::size_t at = 0; at < width; at += lanes) {
        const Vector mean = hn::Mul(hn::LoadU(Tag(), mixed + row * wide + at), splat(1 / sums[row]));
        store(mean, &out.row(first + row)[at], width - at);
      }
    }
  }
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
