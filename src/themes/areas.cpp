#include "themes/areas.h"

#include <algorithm>
#include <cmath>

#include "base/indices.h"
#include "base/vector_math.h"
#include "metrics/silhouette.h"
#include "themes/centres.h"
#include "themes/merging.h"

namespace conspect {

namespace {

// An area has two strands if their centres are no closer than this, and the smaller has this share of it.
constexpr float kStrandCosine = 0.3F;
constexpr double kStrandShare = 0.25;

/// Ward's method on some themes. Each weighs the root of its size, so that neither the many small nor the few large
/// decide alone.
std::vector<std::vector<std::uint32_t>> gather(std::span<const std::uint32_t> chosen, const Matrix& centres,
                                               std::span<const double> sizes, std::size_t groups) {
  const double unit = std::sqrt(std::ranges::max(sizes)) / 12;
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> owners;
  for (std::uint32_t index = 0; index < chosen.size(); ++index) {
    const auto copies = static_cast<std::size_t>(std::ceil(std::sqrt(sizes[chosen[index]]) / unit));
    rows.insert(rows.end(), copies, chosen[index]);
    owners.insert(owners.end(), copies, index);
  }
  std::vector<std::vector<std::uint32_t>> gathered =
      merge_down_to(select_rows(centres, rows), Partition::from_labels(owners), groups).members();
  for (std::vector<std::uint32_t>& group : gathered) {
    for (std::uint32_t& row : group) row = rows[row];
    sort_unique(group);
  }
  return gathered;
}

Area in_strands(const std::vector<std::uint32_t>& themes, const Matrix& centres, std::span<const double> sizes) {
  if (themes.size() < 2) return {themes};
  Area strands = gather(themes, centres, sizes, 2);
  Matrix sums(2, centres.columns());
  std::vector<double> totals(2);
  for (std::size_t strand = 0; strand < 2; ++strand) {
    for (const std::uint32_t theme : strands[strand]) {
      add_scaled(sums.row(strand), centres.row(theme), static_cast<float>(sizes[theme]));
      totals[strand] += sizes[theme];
    }
  }
  normalize_rows(sums);
  if (dot(sums.row(0), sums.row(1)) > kStrandCosine ||
      std::ranges::min(totals) < kStrandShare * (totals[0] + totals[1]))
    return {themes};
  if (totals[0] < totals[1]) std::swap(strands[0], strands[1]);
  return strands;
}

}  // namespace

std::vector<Area> find_areas(std::span<const std::vector<Member>> themes, std::span<const std::uint32_t> chosen,
                             const VectorFile& vectors) {
  const Matrix centres = Centres(themes, vectors).directions;
  std::vector<double> sizes(themes.size());
  for (std::size_t theme = 0; theme < themes.size(); ++theme) {
    for (const Member& member : themes[theme]) sizes[theme] += member.weight;
  }
  const std::size_t count = std::min<std::size_t>(kMostEntries - 1, std::lround(2.2 * std::sqrt(chosen.size())));
  std::vector<Area> areas;
  for (const std::vector<std::uint32_t>& gathered : gather(chosen, centres, sizes, count))
    areas.push_back(in_strands(gathered, centres, sizes));
  return areas;
}

}  // namespace conspect
