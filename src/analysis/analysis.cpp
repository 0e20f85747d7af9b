#include "conspect/analysis.h"

#include <array>
#include <map>

namespace conspect {

Counts count_records(const Analysis& analysis) {
  std::map<Status, std::size_t> by_status;
  for (const Placement& placement : analysis.placements) ++by_status[placement.status];
  Counts counts{.total = analysis.placements.size(),
                .placed = by_status[Status::placed],
                .unplaced = by_status[Status::unplaced]};
  counts.set_aside = counts.total - counts.base();
  counts.reasons.assign(by_status.upper_bound(Status::unplaced), by_status.end());
  return counts;
}

std::vector<const Theme*> all_levels(const Analysis& analysis) {
  std::vector<const Theme*> all;
  for (const std::vector<Theme>* level : {&analysis.themes, &analysis.areas, &analysis.subthemes}) {
    for (const Theme& theme : *level) all.push_back(&theme);
  }
  return all;
}

std::vector<const Theme*> children_of(const Theme& parent, const Analysis& analysis) {
  std::vector<const Theme*> children;
  for (const Theme& theme : parent.level == Level::area ? analysis.themes : analysis.subthemes) {
    if (theme.parent == parent.id) children.push_back(&theme);
  }
  return children;
}

std::string_view name_of(Status status) {
  constexpr std::array kNames{"placed", "unplaced", "blank", "no words", "not applicable", "don't know"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::string_view name_of(Level level) {
  constexpr std::array kNames{"area", "theme", "subtheme"};
  return kNames.at(static_cast<std::size_t>(level));
}

std::string_view name_of(SentenceKind kind) {
  constexpr std::array kNames{"quote", "written", "reconstructed"};
  return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace conspect
