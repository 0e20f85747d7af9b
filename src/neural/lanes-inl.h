// Vector helpers for the files that Highway compiles once for each instruction set; hence the toggled guard.
#if defined(CONSPECT_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CONSPECT_LANES_INL
#undef CONSPECT_LANES_INL
#else
#define CONSPECT_LANES_INL
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace conspect::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;
/// A constant, as the build leaves out the instruction sets whose vectors have no fixed size.
constexpr std::size_t kLanes = hn::MaxLanes(Tag());

HWY_INLINE Vector splat(float value) {
  return hn::Set(Tag(), value);
}

HWY_INLINE Vector load(const float* from) {
  return hn::LoadU(Tag(), from);
}

HWY_INLINE void store(Vector values, float* to) {
  hn::StoreU(values, Tag(), to);
}

/// Stores no more than the `left` floats that a row has left.
HWY_INLINE void store_within(Vector values, float* to, std::size_t left) {
  if (HWY_LIKELY(left >= kLanes)) return store(values, to);
  float lanes[kLanes];
  store(values, lanes);
  hn::SafeCopyN(left, Tag(), lanes, to);
}

HWY_INLINE float sum_of(Vector values) {
  return hn::GetLane(hn::SumOfLanes(Tag(), values));
}

/// Where an operand of a `Tile` lies: its rows or vectors are `across` floats apart, and each moves on by `along`.
struct Operand {
  const float* data;
  std::size_t across;
  std::size_t along;
};

/// A block of a matrix product, summed in registers.
template <std::size_t kRows, std::size_t kVectors, bool kFetchesAhead = false>
struct Tile {
  Vector sums[kRows][kVectors];

  /// If it fetches ahead, the 4 * depth floats at `ahead` come into the cache meanwhile.
  HWY_INLINE Tile(Operand numbers, Operand vectors, std::size_t depth, const float* ahead = nullptr) {
    Vector running[kRows * kVectors];  // GCC would store a member at every step
#pragma GCC unroll 32
    for (Vector& sum : running) sum = splat(0);
    for (std::size_t step = 0; step < depth; ++step) {
      if (kFetchesAhead) __builtin_prefetch(ahead + 4 * step, 0, 2);
      Vector right[kVectors];
#pragma GCC unroll 4
      for (std::size_t at = 0; at < kVectors; ++at)
        right[at] = load(vectors.data + at * vectors.across + step * vectors.along);
#pragma GCC unroll 32
      for (std::size_t at = 0; at < kRows * kVectors; ++at) {
        const Vector left = splat(numbers.data[at / kVectors * numbers.across + step * numbers.along]);
        running[at] = hn::MulAdd(left, right[at % kVectors], running[at]);
      }
    }
#pragma GCC unroll 32
    for (std::size_t at = 0; at < kRows * kVectors; ++at) sums[at / kVectors][at % kVectors] = running[at];
  }
};

}  // namespace conspect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
