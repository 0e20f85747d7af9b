#include "base/vector_math.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/vector_math.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace conspect::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

float dot_kernel(const float* a, const float* b, std::size_t size) {
  const hn::ScalableTag<float> tag;
  const std::size_t lanes = hn::Lanes(tag);
  auto sums = hn::Zero(tag);
  std::size_t at = 0;
  for (; at + lanes <= size; at += lanes) sums = hn::MulAdd(hn::LoadU(tag, a + at), hn::LoadU(tag, b + at), sums);
  float sum = hn::GetLane(hn::SumOfLanes(tag, sums));
  for (; at < size; ++at) sum += a[at] * b[at];
  return sum;
}

/// Four rows at a time, as one sum must wait for each of its additions. Equal to `dot_kernel` bit for bit.
void dot_each_kernel(MatrixView rows, const float* vector, float* products) {
  const hn::ScalableTag<float> tag;
  const std::size_t lanes = hn::Lanes(tag);
  std::size_t row = 0;
  for (; row + 4 <= rows.rows && rows.columns % lanes == 0; row += 4) {
    const float* first = rows.row(row).data();
    auto a = hn::Zero(tag);
    auto b = a;
    auto c = a;
    auto d = a;
    for (std::size_t at = 0; at < rows.columns; at += lanes) {
      const auto values = hn::LoadU(tag, vector + at);
      a = hn::MulAdd(hn::LoadU(tag, first + at), values, a);
      b = hn::MulAdd(hn::LoadU(tag, first + rows.stride + at), values, b);
      c = hn::MulAdd(hn::LoadU(tag, first + 2 * rows.stride + at), values, c);
      d = hn::MulAdd(hn::LoadU(tag, first + 3 * rows.stride + at), values, d);
    }
    products[row] = hn::GetLane(hn::SumOfLanes(tag, a));
    products[row + 1] = hn::GetLane(hn::SumOfLanes(tag, b));
    products[row + 2] = hn::GetLane(hn::SumOfLanes(tag, c));
    products[row + 3] = hn::GetLane(hn::SumOfLanes(tag, d));
  }
  for (; row < rows.rows; ++row) products[row] = dot_kernel(rows.row(row).data(), vector, rows.columns);
}

void add_scaled_kernel(float* into, const float* values, float scale, std::size_t size) {
  const hn::ScalableTag<float> tag;
  const std::size_t lanes = hn::Lanes(tag);
  std::size_t at = 0;
  for (; at + lanes <= size; at += lanes) {
    hn::StoreU(hn::MulAdd(hn::LoadU(tag, values + at), hn::Set(tag, scale), hn::LoadU(tag, into + at)), tag, into + at);
  }
  for (; at < size; ++at) into[at] += scale * values[at];
}

std::size_t first_above_kernel(const float* values, float threshold, std::size_t size) {
  const hn::ScalableTag<float> tag;
  const std::size_t lanes = hn::Lanes(tag);
  std::size_t at = 0;
  while (at + lanes <= size && hn::AllFalse(tag, hn::Gt(hn::LoadU(tag, values + at), hn::Set(tag, threshold))))
    at += lanes;
  while (at < size && !(values[at] > threshold)) ++at;
  return at;
}

std::size_t first_above_own_kernel(const float* values, const float* thresholds, std::size_t size) {
  const hn::ScalableTag<float> tag;
  const std::size_t lanes = hn::Lanes(tag);
  std::size_t at = 0;
  while (at + lanes <= size && hn::AllFalse(tag, hn::Gt(hn::LoadU(tag, values + at), hn::LoadU(tag, thresholds + at))))
    at += lanes;
  while (at < size && !(values[at] > thresholds[at])) ++at;
  return at;
}

void scale_kernel(float* values, float factor, std::size_t size) {
  const hn::ScalableTag<float> tag;
  const std::size_t lanes = hn::Lanes(tag);
  std::size_t at = 0;
  for (; at + lanes <= size; at += lanes)
    hn::StoreU(hn::Mul(hn::LoadU(tag, values + at), hn::Set(tag, factor)), tag, values + at);
  for (; at < size; ++at) values[at] *= factor;
}

}  // namespace conspect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conspect {

HWY_EXPORT(dot_kernel);
HWY_EXPORT(dot_each_kernel);
HWY_EXPORT(add_scaled_kernel);
HWY_EXPORT(first_above_kernel);
HWY_EXPORT(first_above_own_kernel);
HWY_EXPORT(scale_kernel);

float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot_kernel)(a.data(), b.data(), a.size());
}

void dot_each(MatrixView rows, std::span<const float> vector, std::span<float> products) {
  HWY_DYNAMIC_DISPATCH(dot_each_kernel)(rows, vector.data(), products.data());
}

void add_scaled(std::span<float> into, std::span<const float> values, float scale) {
  HWY_DYNAMIC_DISPATCH(add_scaled_kernel)(into.data(), values.data(), scale, into.size());
}

float normalize(std::span<float> values) {
  const float length = std::sqrt(dot(values, values));
  if (length > 0) scale(values, 1 / length);
  return length;
}

void scale(std::span<float> values, float factor) {
  HWY_DYNAMIC_DISPATCH(scale_kernel)(values.data(), factor, values.size());
}

std::size_t first_above(std::span<const float> values, float threshold) {
  return HWY_DYNAMIC_DISPATCH(first_above_kernel)(values.data(), threshold, values.size());
}

std::size_t first_above(std::span<const float> values, std::span<const float> thresholds) {
  return HWY_DYNAMIC_DISPATCH(first_above_own_kernel)(values.data(), thresholds.data(), values.size());
}

}  // namespace conspect
#endif
