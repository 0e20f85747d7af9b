// Vector helpers for the files that Highway compiles once for each instruction set; hence the toggled guard.
#if defined(CONSPECT_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CONSPECT_LANES_INL
#undef CONSPECT_LANES_INL
#else
#define CONSPECT_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace conspect::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;
constexpr std::size_t kMaxLanes = 16;

HWY_INLINE Vector splat(float value) {
  return hn::Set(Tag(), value);
}

/// The next lanes of a row that has `left` floats left; lanes past its end hold `filler`.
HWY_INLINE Vector load(const float* from, std::size_t left, float filler = 0) {
  if (HWY_LIKELY(left >= hn::Lanes(Tag()))) return hn::LoadU(Tag(), from);
  HWY_ALIGN float padded[kMaxLanes];
  hn::Store(splat(filler), Tag(), padded);
  std::copy_n(from, left, padded);
  return hn::Load(Tag(), padded);
}

HWY_INLINE void store(Vector values, float* to, std::size_t left) {
  if (HWY_LIKELY(left >= hn::Lanes(Tag()))) return hn::StoreU(values, Tag(), to);
  HWY_ALIGN float padded[kMaxLanes];
  hn::Store(values, Tag(), padded);
  std::copy_n(padded, left, to);
}

HWY_INLINE float sum_of(Vector values) {
  return hn::GetLane(hn::SumOfLanes(Tag(), values));
}

/// e^x for x <= 0, as 2^n e^r with |r| <= ln(2) / 2, where the Taylor series to r^6 errs by 2e-7. It stops
/// at e^-60, which keeps later products clear of slow subnormal numbers.
HWY_INLINE Vector exp_of_negative(Vector x) {
  const Vector power = hn::Mul(hn::Max(x, splat(-60)), splat(1.44269504F));
  const auto whole = hn::NearestInt(power);
  const Vector r = hn::Mul(hn::Sub(power, hn::ConvertTo(Tag(), whole)), splat(0.69314718F));
  Vector series = hn::MulAdd(splat(1.0F / 720), r, splat(1.0F / 120));
  series = hn::MulAdd(hn::MulAdd(series, r, splat(1.0F / 24)), r, splat(1.0F / 6));
  series = hn::MulAdd(hn::MulAdd(hn::MulAdd(series, r, splat(0.5F)), r, splat(1)), r, splat(1));
  return hn::BitCast(Tag(), hn::Add(hn::BitCast(hn::RebindToSigned<Tag>(), series), hn::ShiftLeft<23>(whole)));
}

}  // namespace conspect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
