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

void add_scaled_kernel(float* into, const float* values, float scale, std::size_t size) {
  const hn::ScalableTag<float> tag;
  const std::size_t lanes = hn::Lanes(tag);
  std::size_t at = 0;
  for (; at + lanes <= size; at += lanes) {
    hn::StoreU(hn::MulAdd(hn::LoadU(tag, values + at), hn::Set(tag, scale), hn::LoadU(tag, into + at)), tag, into + at);
  }
  for (; at < size; ++at) into[at] += scale * values[at];
}

}  // namespace conspect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conspect {

HWY_EXPORT(dot_kernel);
HWY_EXPORT(add_scaled_kernel);

float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot_kernel)(a.data(), b.data(), a.size());
}

void add_scaled(std::span<float> into, std::span<const float> values, float scale) {
  HWY_DYNAMIC_DISPATCH(add_scaled_kernel)(into.data(), values.data(), scale, into.size());
}

float normalize(std::span<float> values) {
  const float length = std::sqrt(dot(values, values));
  if (length > 0) {
    for (float& value : values) value /= length;
  }
  return length;
}

}  // namespace conspect
#endif
