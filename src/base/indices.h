#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace conspect {

/// 0, 1, ... count - 1.
inline std::vector<std::uint32_t> indices(std::size_t count) {
  std::vector<std::uint32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// The indices of the `limit` highest scores, highest first. A tie goes to the lower index.
template <typename Scores>
std::vector<std::uint32_t> best_first(const Scores& scores, std::size_t limit = SIZE_MAX) {
  std::vector<std::uint32_t> order = indices(scores.size());
  const auto kept = static_cast<std::ptrdiff_t>(std::min(limit, order.size()));
  std::partial_sort(order.begin(), order.begin() + kept, order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return scores[a] != scores[b] ? scores[a] > scores[b] : a < b;
  });
  order.resize(kept);
  return order;
}

/// The index of the first highest of one or more scores.
template <typename Scores>
std::uint32_t best_index(const Scores& scores) {
  return static_cast<std::uint32_t>(std::max_element(scores.begin(), scores.end()) - scores.begin());
}

template <typename Item>
void sort_unique(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace conspect
