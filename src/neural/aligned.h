#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace conspect {

template <typename Value>
struct CacheLineAllocator {
  using value_type = Value;
  static constexpr std::align_val_t kAlignment{64};

  CacheLineAllocator() = default;
  template <typename Other>
  explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}

  Value* allocate(std::size_t size) { return static_cast<Value*>(::operator new(size * sizeof(Value), kAlignment)); }
  void deallocate(Value* values, std::size_t /*size*/) { ::operator delete(values, kAlignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// Starts on a cache line: a 64-byte load that straddles two costs double.
template <typename Value>
using AlignedVector = std::vector<Value, CacheLineAllocator<Value>>;

/// Scratch space of at least `size` values, which hold whatever was left there.
template <typename Value>
Value* at_least(AlignedVector<Value>& memory, std::size_t size) {
  if (memory.size() < size) memory.resize(size);
  return memory.data();
}

constexpr std::size_t round_up(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

}  // namespace conspect
