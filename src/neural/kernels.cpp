#include "neural/kernels.h"

#include <algorithm>
#include <cmath>

#include "base/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "neural/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace conspect::HWY_NAMESPACE {

/// x Φ(x) = max(x, 0) - |x| Q(|x|), with the normal tail Q by Abramowitz and Stegun's formula 7.1.28:
/// Q(x) = p(x)^-16 / 2, for a polynomial p whose coefficients here take in the division of x by √2.
HWY_INLINE Vector gelu(Vector x) {
  const Vector size = hn::Min(hn::Abs(x), splat(10));
  Vector p = hn::MulAdd(hn::MulAdd(splat(5.382975e-6F), size, splat(4.889064e-5F)), size, splat(3.800358e-5F));
  p = hn::MulAdd(hn::MulAdd(p, size, splat(3.2776263e-3F)), size, splat(2.11410062e-2F));
  p = hn::MulAdd(hn::MulAdd(p, size, splat(4.9867347e-2F)), size, splat(1));
  p = hn::Mul(p, p);
  p = hn::Mul(p, p);
  p = hn::Mul(p, p);
  return hn::NegMulAdd(splat(0.5F), hn::Div(size, hn::Mul(p, p)), hn::Max(x, splat(0)));
}

void gelu_kernel(float* row, const float* bias, std::size_t size) {
  for (std::size_t at = 0; at < size; at += hn::Lanes(Tag())) {
    store(gelu(hn::Add(load(row + at, size - at), load(bias + at, size - at))), row + at, size - at);
  }
}

void norm_kernel(float* row, const float* addend, const float* bias, std::size_t size, const Norm& norm) {
  const std::size_t lanes = hn::Lanes(Tag());
  Vector sums = splat(0);
  for (std::size_t at = 0; at < size; at += lanes) {
    const std::size_t left = size - at;
    const Vector values = hn::Add(hn::Add(load(row + at, left), load(addend + at, left)), load(bias + at, left));
    store(values, row + at, left);
    sums = hn::Add(sums, values);
  }
  const float mean = sum_of(sums) / static_cast<float>(size);
  Vector squares = splat(0);
  for (std::size_t at = 0; at < size; at += lanes) {
    const Vector centred = hn::Sub(load(row + at, size - at, mean), splat(mean));
    squares = hn::MulAdd(centred, centred, squares);
  }
  const Vector scale = splat(1 / std::sqrt(sum_of(squares) / static_cast<float>(size) + norm.epsilon));
  for (std::size_t at = 0; at < size; at += lanes) {
    const std::size_t left = size - at;
    const Vector standard = hn::Mul(hn::Sub(load(row + at, left), splat(mean)), scale);
    store(hn::MulAdd(standard, load(&norm.gain[at], left), load(&norm.shift[at], left)), row + at, left);
  }
}

ByteScale quantize_kernel(const float* row, std::size_t size, std::uint8_t* bytes) {
  const std::size_t lanes = hn::Lanes(Tag());
  Vector lows = splat(row[0]);
  Vector highs = lows;
  for (std::size_t at = 0; at < size; at += lanes) {
    const Vector values = load(row + at, size - at, row[0]);
    lows = hn::Min(lows, values);
    highs = hn::Max(highs, values);
  }
  const float low = hn::GetLane(hn::MinOfLanes(Tag(), lows));
  const float step = std::max((hn::GetLane(hn::MaxOfLanes(Tag(), highs)) - low) / 255, 1e-12F);
  const hn::Rebind<std::uint8_t, Tag> byte_tag;
  std::size_t at = 0;
  for (; at + lanes <= size; at += lanes) {
    const auto whole = hn::NearestInt(hn::Mul(hn::Sub(hn::LoadU(Tag(), row + at), splat(low)), splat(1 / step)));
    hn::StoreU(hn::DemoteTo(byte_tag, whole), byte_tag, bytes + at);
  }
  for (; at < size; ++at) bytes[at] = static_cast<std::uint8_t>(std::lrint((row[at] - low) * (1 / step)));
  return {step, low + 128 * step};
}

void dequantize_kernel(const std::int32_t* sums, ByteScale scale, const float* steps, const float* totals, float* out,
                       std::size_t size) {
  const std::size_t lanes = hn::Lanes(Tag());
  std::size_t at = 0;
  for (; at + lanes <= size; at += lanes) {
    const Vector values = hn::ConvertTo(Tag(), hn::LoadU(hn::RebindToSigned<Tag>(), sums + at));
    const Vector offset = hn::Mul(splat(scale.middle), hn::LoadU(Tag(), totals + at));
    hn::StoreU(hn::MulAdd(hn::Mul(splat(scale.step), hn::LoadU(Tag(), steps + at)), values, offset), Tag(), out + at);
  }
  for (; at < size; ++at) out[at] = scale.step * steps[at] * static_cast<float>(sums[at]) + scale.middle * totals[at];
}

}  // namespace conspect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conspect {

HWY_EXPORT(gelu_kernel);
HWY_EXPORT(norm_kernel);
HWY_EXPORT(quantize_kernel);
HWY_EXPORT(dequantize_kernel);

void add_bias(MutableView rows, std::span<const float> bias) {
  for (std::size_t row = 0; row < rows.rows; ++row) add_scaled(rows.row(row), bias);
}

void add_bias_gelu(MutableView rows, std::span<const float> bias) {
  for (std::size_t row = 0; row < rows.rows; ++row) {
    HWY_DYNAMIC_DISPATCH(gelu_kernel)(rows.row(row).data(), bias.data(), rows.columns);
  }
}

void add_and_norm(MutableView rows, MatrixView addend, std::span<const float> bias, const Norm& norm) {
  for (std::size_t row = 0; row < rows.rows; ++row) {
    HWY_DYNAMIC_DISPATCH(norm_kernel)(rows.row(row).data(), addend.row(row).data(), bias.data(), rows.columns, norm);
  }
}

ByteScale quantize(std::span<const float> row, std::uint8_t* bytes) {
  return HWY_DYNAMIC_DISPATCH(quantize_kernel)(row.data(), row.size(), bytes);
}

void dequantize(const std::int32_t* sums, ByteScale scale, const float* weight_steps, const float* weight_totals,
                std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(dequantize_kernel)(sums, scale, weight_steps, weight_totals, out.data(), out.size());
}

}  // namespace conspect
#endif
