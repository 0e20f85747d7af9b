#include "metrics/partition_scores.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/task.h"

namespace conspect {

namespace {

/// By size: how many parts of a partition have it.
using Sizes = std::map<std::size_t, double>;

template <typename Key>
Sizes sizes_of(const std::map<Key, std::size_t>& parts) {
  Sizes sizes;
  for (const auto& [part, size] : parts) ++sizes[size];
  return sizes;
}

double pairs_within(const Sizes& sizes) {
  double pairs = 0;
  for (const auto& [size, parts] : sizes)
    pairs += parts * static_cast<double>(size) * static_cast<double>(size - 1) / 2;
  return pairs;
}

double entropy(const Sizes& sizes, std::size_t items) {
  double sum = 0;
  for (const auto& [size, parts] : sizes) {
    const double share = static_cast<double>(size) / static_cast<double>(items);
    sum -= parts * share * std::log(share);
  }
  return sum;
}

/// The mean mutual information of all partitions with these sizes (Vinh, Epps and Bailey, 2010): the items that a
/// class and a group share are hypergeometric.
double expected_information(const Sizes& classes, const Sizes& groups, std::size_t items, const Monitor& monitor) {
  std::vector<long double> log_factorial(items + 1);
  for (std::size_t n = 2; n <= items; ++n)
    log_factorial[n] = log_factorial[n - 1] + std::log(static_cast<long double>(n));
  const auto log_choose = [&](std::size_t n, std::size_t k) {
    return log_factorial[n] - log_factorial[k] - log_factorial[n - k];
  };
  const auto total = static_cast<double>(items);
  double sum = 0;
  for (const auto& [a, classes_of_size] : classes) {
    check_cancelled(monitor);
    for (const auto& [b, groups_of_size] : groups) {
      const double by_chance = static_cast<double>(a) * static_cast<double>(b) / total;
      for (std::size_t shared = a + b > items ? a + b - items : 1; shared <= std::min(a, b); ++shared) {
        const auto log_chance =
            static_cast<double>(log_choose(a, shared) + log_choose(items - a, b - shared) - log_choose(items, b));
        const auto count = static_cast<double>(shared);
        sum += classes_of_size * groups_of_size * std::exp(log_chance) * count / total * std::log(count / by_chance);
      }
    }
  }
  return sum;
}

}  // namespace

PartitionScores compare_partitions(std::span<const std::uint32_t> classes, std::span<const std::uint32_t> groups,
                                   const Monitor& monitor) {
  const std::size_t items = classes.size();
  std::map<std::uint32_t, std::size_t> by_class;
  std::map<std::uint32_t, std::size_t> by_group;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> by_both;
  for (std::size_t item = 0; item < items; ++item) {
    if (item % 4096 == 0) check_cancelled(monitor);
    ++by_class[classes[item]];
    ++by_group[groups[item]];
    ++by_both[{groups[item], classes[item]}];
  }
  // The same partition twice; the formulas would divide by zero if it is trivial.
  if (by_both.size() == by_class.size() && by_both.size() == by_group.size()) return {1, 1, 1, 1};

  std::map<std::uint32_t, std::size_t> majorities;
  for (const auto& [cell, size] : by_both) majorities[cell.first] = std::max(majorities[cell.first], size);
  PartitionScores scores;
  for (const auto& [group, size] : majorities) scores.purity += static_cast<double>(size);
  scores.purity /= static_cast<double>(items);
  if (by_class.size() == 1 || by_group.size() == 1) return scores;

  const Sizes class_sizes = sizes_of(by_class);
  const Sizes group_sizes = sizes_of(by_group);
  const Sizes cell_sizes = sizes_of(by_both);
  const double class_pairs = pairs_within(class_sizes);
  const double group_pairs = pairs_within(group_sizes);
  const double chance_pairs = class_pairs * group_pairs / pairs_within({{items, 1}});
  scores.ari = (pairs_within(cell_sizes) - chance_pairs) / ((class_pairs + group_pairs) / 2 - chance_pairs);

  const double mean_entropy = (entropy(class_sizes, items) + entropy(group_sizes, items)) / 2;
  const double information = std::max(0.0, 2 * mean_entropy - entropy(cell_sizes, items));
  const double chance_information = expected_information(class_sizes, group_sizes, items, monitor);
  scores.nmi = information / mean_entropy;
  scores.ami = (information - chance_information) / (mean_entropy - chance_information);
  return scores;
}

}  // namespace conspect
