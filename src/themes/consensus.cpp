#include "themes/consensus.h"

#include <algorithm>

#include "base/indices.h"
#include "base/matrix.h"
#include "themes/merging.h"

namespace conspect {

namespace {

constexpr float kLeastAgreement = 0.5F;

/// A row per group of `partition`, with a column for each group of each run: how many items the two share.
Matrix count_overlaps(const Partition& partition, std::span<const Partition> runs) {
  std::size_t columns = 0;
  for (const Partition& run : runs) columns += run.groups;
  Matrix overlaps(partition.groups, columns);
  std::size_t first = 0;
  for (const Partition& run : runs) {
    for (std::size_t item = 0; item < run.group_of.size(); ++item)
      ++overlaps.row(partition.group_of[item])[first + run.group_of[item]];
    first += run.groups;
  }
  return overlaps;
}

}  // namespace

Partition consensus(const Partition& fine, std::span<const Partition> runs, std::size_t fewest) {
  const Partition joined =
      merge_twins(count_overlaps(fine, runs), {indices(fine.groups), fine.groups}, kLeastAgreement, fewest);
  std::vector<std::uint32_t> labels;
  labels.reserve(fine.group_of.size());
  for (const std::uint32_t piece : fine.group_of) labels.push_back(joined.group_of[piece]);
  return Partition::from_labels(labels);
}

std::vector<float> stability(const Partition& partition, std::span<const Partition> runs) {
  const std::vector<std::uint32_t> sizes = partition.sizes();
  std::vector<float> means(partition.groups);
  for (const Partition& run : runs) {
    const Matrix overlaps = count_overlaps(partition, {&run, 1});
    const std::vector<std::uint32_t> run_sizes = run.sizes();
    for (std::size_t group = 0; group < partition.groups; ++group) {
      float best = 0;
      for (std::size_t other = 0; other < run.groups; ++other) {
        const float shared = overlaps.row(group)[other];
        best = std::max(best, shared / (static_cast<float>(sizes[group] + run_sizes[other]) - shared));
      }
      means[group] += best / static_cast<float>(runs.size());
    }
  }
  return means;
}

}  // namespace conspect
