#pragma once

#include <cstdint>
#include <string_view>

namespace conspect {

/// XXH3. Stored keys and the order of processing depend on it, so it must never change.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// The SplitMix64 finaliser: a bijection that spreads every bit.
constexpr std::uint64_t mix(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9U;
  value = (value ^ (value >> 27U)) * 0x94D049BB133111EBU;
  return value ^ (value >> 31U);
}

/// Hashes an ordered pair.
constexpr std::uint64_t hash_pair(std::uint64_t first, std::uint64_t second) {
  return mix(mix(first + 0x9E3779B97F4A7C15U) ^ second);
}

}  // namespace conspect
