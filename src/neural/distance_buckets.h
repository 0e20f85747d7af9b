#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace conspect {

// T5 learns a bias for each bucket of distances between a query and a key, and MPNet borrows that.

inline constexpr std::size_t kDistanceBuckets = 32;

/// In an encoder: half for each direction, exact up to 8 and logarithmic up to 128.
inline std::size_t distance_bucket(std::ptrdiff_t key_minus_query) {
  const auto distance = static_cast<std::size_t>(std::abs(key_minus_query));
  std::size_t bucket = distance;
  if (distance >= 8) {
    // 8 + floor(8 log16(distance / 8)), in whole numbers: a new bucket starts each time the square doubles.
    for (bucket = 8; bucket < 15 && distance * distance >= std::size_t{128} << (bucket - 8);) ++bucket;
  }
  return bucket + (key_minus_query > 0 ? kDistanceBuckets / 2 : 0);
}

/// In a decoder, which only looks back: exact up to 16 and logarithmic up to 128.
inline std::size_t past_distance_bucket(std::size_t distance) {
  if (distance < 16) return distance;
  const auto beyond = static_cast<std::size_t>(16 * std::log2(static_cast<double>(distance) / 16) / 3);
  return std::min(16 + beyond, kDistanceBuckets - 1);
}

}  // namespace conspect
