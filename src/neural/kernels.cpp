#include "neural/kernels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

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

void gelu_kernel(float* row, std::size_t size) {
  std::size_t at = 0;
  for (; at + kLanes <= size; at += kLanes) store(gelu(load(row + at)), row + at);
  for (; at < size; ++at) row[at] = hn::GetLane(gelu(splat(row[at])));
}

void norm_kernel(float* row, const float* addend, std::size_t size, const Norm& norm) {
  const std::size_t whole = size / kLanes * kLanes;
  Vector sums = splat(0);
  for (std::size_t at = 0; at < whole; at += kLanes) {
    const Vector values = hn::Add(load(row + at), load(addend + at));
    store(values, row + at);
    sums = hn::Add(sums, values);
  }
  float sum = sum_of(sums);
  for (std::size_t at = whole; at < size; ++at) sum += row[at] += addend[at];
  const float mean = sum / static_cast<float>(size);

  Vector squares = splat(0);
  for (std::size_t at = 0; at < whole; at += kLanes) {
    const Vector centred = hn::Sub(load(row + at), splat(mean));
    squares = hn::MulAdd(centred, centred, squares);
  }
  float square = sum_of(squares);
  for (std::size_t at = whole; at < size; ++at) square += (row[at] - mean) * (row[at] - mean);
  const float scale = 1 / std::sqrt(square / static_cast<float>(size) + norm.epsilon);

  const float* gain = norm.gain.data();
  const float* shift = norm.shift.data();
  for (std::size_t at = 0; at < whole; at += kLanes) {
    const Vector standard = hn::Mul(hn::Sub(load(row + at), splat(mean)), splat(scale));
    store(hn::MulAdd(standard, load(gain + at), load(shift + at)), row + at);
  }
  for (std::size_t at = whole; at < size; ++at) row[at] = (row[at] - mean) * scale * gain[at] + shift[at];
}

Range range_kernel(const float* row, std::size_t size) {
  // Two of each, as one would wait for its own last result.
  Vector lows = splat(row[0]), highs = lows, other_lows = lows, other_highs = lows;
  std::size_t at = 0;
  for (; at + 2 * kLanes <= size; at += 2 * kLanes) {
    const Vector values = load(row + at), others = load(row + at + kLanes);
    lows = hn::Min(lows, values), other_lows = hn::Min(other_lows, others);
    highs = hn::Max(highs, values), other_highs = hn::Max(other_highs, others);
  }
  Range range{hn::GetLane(hn::MinOfLanes(Tag(), hn::Min(lows, other_lows))),
              hn::GetLane(hn::MaxOfLanes(Tag(), hn::Max(highs, other_highs)))};
  for (; at < size; ++at) range = {std::min(range.low, row[at]), std::max(range.high, row[at])};
  return range;
}

/// bytes = (row - origin) * scale, rounded.
template <typename Byte>
HWY_INLINE void round_to_bytes(const float* row, std::size_t size, float origin, float scale, Byte* bytes) {
  const hn::Rebind<Byte, Tag> byte_tag;
  std::size_t at = 0;
  for (; at + kLanes <= size; at += kLanes) {
    const auto whole = hn::NearestInt(hn::Mul(hn::Sub(load(row + at), splat(origin)), splat(scale)));
    hn::StoreU(hn::DemoteTo(byte_tag, whole), byte_tag, bytes + at);
  }
  for (; at < size; ++at) bytes[at] = static_cast<Byte>(std::lrint((row[at] - origin) * scale));
}

ByteScale quantize_kernel(const float* row, std::size_t size, std::uint8_t* bytes) {
  const Range range = range_kernel(row, size);
  const float step = std::max((range.high - range.low) / 255, 1e-12F);
  round_to_bytes(row, size, range.low, 1 / step, bytes);
  return {step, range.low + 128 * step};
}

std::int32_t round_kernel(const float* row, std::size_t size, float step, std::int8_t* multiples) {
  round_to_bytes(row, size, 0, 1 / step, multiples);
  const hn::RebindToSigned<Tag> whole_tag;
  auto totals = hn::Zero(whole_tag);
  std::size_t at = 0;
  for (; at + kLanes <= size; at += kLanes) {
    totals = hn::Add(totals, hn::PromoteTo(whole_tag, hn::LoadU(hn::Rebind<std::int8_t, Tag>(), multiples + at)));
  }
  return std::accumulate(multiples + at, multiples + size, hn::GetLane(hn::SumOfLanes(whole_tag, totals)));
}

void dequantize_kernel(const std::int32_t* sums, ByteScale scale, OutputScales outputs, float* out, std::size_t size) {
  for (std::size_t at = 0; at < size; at += kLanes) {
    const Vector values = hn::ConvertTo(Tag(), hn::LoadU(hn::RebindToSigned<Tag>(), sums + at));
    const Vector offset = hn::MulAdd(splat(scale.middle), load(outputs.totals + at), load(outputs.bias + at));
    store_within(hn::MulAdd(hn::Mul(splat(scale.step), load(outputs.steps + at)), values, offset), out + at, size - at);
  }
}

}  // namespace conspect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conspect {

HWY_EXPORT(gelu_kernel);
HWY_EXPORT(norm_kernel);
HWY_EXPORT(range_kernel);
HWY_EXPORT(quantize_kernel);
HWY_EXPORT(round_kernel);
HWY_EXPORT(dequantize_kernel);

void apply_gelu(MutableView rows) {
  for (std::size_t row = 0; row < rows.rows; ++row)
    HWY_DYNAMIC_DISPATCH(gelu_kernel)(rows.row(row).data(), rows.columns);
}

void add_and_norm(MutableView rows, MatrixView addend, const Norm& norm) {
  for (std::size_t row = 0; row < rows.rows; ++row) {
    HWY_DYNAMIC_DISPATCH(norm_kernel)(rows.row(row).data(), addend.row(row).data(), rows.columns, norm);
  }
}

Range range_of(std::span<const float> row) {
  return HWY_DYNAMIC_DISPATCH(range_kernel)(row.data(), row.size());
}

ByteScale quantize(std::span<const float> row, std::uint8_t* bytes) {
  return HWY_DYNAMIC_DISPATCH(quantize_kernel)(row.data(), row.size(), bytes);
}

std::int32_t round_to_multiples(std::span<const float> row, float step, std::int8_t* multiples) {
  return HWY_DYNAMIC_DISPATCH(round_kernel)(row.data(), row.size(), step, multiples);
}

void dequantize(const std::int32_t* sums, ByteScale scale, OutputScales outputs, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(dequantize_kernel)(sums, scale, outputs, out.data(), out.size());
}

}  // namespace conspect
#endif
