#include "themes/merging.h"

#include <algorithm>
#include <cmath>

#include "base/indices.h"
#include "base/vector_math.h"
#include "metrics/silhouette.h"

namespace conspect {

namespace {

/// Two groups, by their sizes and the dot products of their sums.
struct Pair {
  double first_size, second_size;
  double first_square, second_square, product;
};

double added_variance(const Pair& pair) {
  return pair.first_square / pair.first_size + pair.second_square / pair.second_size -
         (pair.first_square + 2 * pair.product + pair.second_square) / (pair.first_size + pair.second_size);
}

double cosine_distance(const Pair& pair) {
  return 1 - pair.product / std::sqrt(std::max(pair.first_square * pair.second_square, 1e-12));
}

/// Quadratic in the groups, as each remembers its cheapest partner.
Partition agglomerate(const Matrix& vectors, Partition partition, double (*cost)(const Pair&), double highest_cost,
                      std::size_t least_groups) {
  const Matrix sums = group_sums(vectors, partition);
  Matrix products = dot_products(sums, sums);
  std::vector<std::uint32_t> sizes = partition.sizes();
  std::vector<std::uint32_t> live = indices(partition.groups);
  std::vector<std::pair<double, std::uint32_t>> cheapest(partition.groups);
  const auto offer = [&](std::uint32_t group, std::uint32_t other) {
    const Pair pair{static_cast<double>(sizes[group]), static_cast<double>(sizes[other]), products.row(group)[group],
                    products.row(other)[other], products.row(group)[other]};
    if (other != group) cheapest[group] = std::min(cheapest[group], {cost(pair), other});
  };
  const auto find_partner = [&](std::uint32_t group) {
    cheapest[group] = {INFINITY, group};
    for (const std::uint32_t other : live) offer(group, other);
  };
  std::ranges::for_each(live, find_partner);
  while (live.size() > least_groups) {
    const std::uint32_t kept = std::ranges::min(live, {}, [&](std::uint32_t group) { return cheapest[group]; });
    const auto [price, gone] = cheapest[kept];
    if (price > highest_cost) break;
    std::erase(live, gone);
    std::ranges::replace(partition.group_of, gone, kept);
    sizes[kept] += sizes[gone];
    add_scaled(products.row(kept), products.row(gone));
    products.row(kept)[kept] += products.row(kept)[gone];
    for (const std::uint32_t group : live) products.row(group)[kept] = products.row(kept)[group];
    for (const std::uint32_t group : live) {
      if (group == kept || cheapest[group].second == kept || cheapest[group].second == gone) {
        find_partner(group);
      } else {
        offer(group, kept);
      }
    }
  }
  return Partition::from_labels(partition.group_of);
}

}  // namespace

Partition merge_down_to(const Matrix& vectors, const Partition& partition, std::size_t groups) {
  return agglomerate(vectors, partition, added_variance, INFINITY, groups);
}

Partition merge_twins(const Matrix& vectors, const Partition& partition, float cosine, std::size_t least_groups) {
  return agglomerate(vectors, partition, cosine_distance, 1 - cosine, least_groups);
}

}  // namespace conspect
