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

/// The first key with the highest value, in a map that is not empty.
template <typename Map>
const typename Map::key_type& heaviest_key(const Map& map) {
  return std::ranges::max_element(map, {}, &Map::value_type::second)->first;
}

/// The value that this share of one or more values lies below.
inline float quantile(std::vector<float> values, double share) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

template <typename Item>
void sort_unique(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace conspect
