#include "report/shares.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/themes.h"
#include "base/corpus.h"
#include "report/report.h"
#include "report/writing.h"
#include "text/display.h"

namespace conspect {

std::vector<const Theme*> Shares::ranked(const Theme* parent) const {
  std::vector<const Theme*> themes = parent != nullptr ? children_of(*parent, analysis_) : all_levels(analysis_);
  if (parent == nullptr) std::erase_if(themes, [](const Theme* theme) { return !theme->parent.empty(); });
  std::ranges::stable_sort(themes, std::greater(), [&](const Theme* theme) { return of(*theme).mention.weighted; });
  return themes;
}

std::string Shares::percent(const Count& count) const {
  return percentage(count.weighted, base().weighted);
}

std::string Shares::count(const Count& count) const {
  return with_commas(count.raw) + (is_weighted() ? fmt::format(" (weighted {:.1f})", count.weighted) : "");
}

std::string Shares::explain() const {
  const bool overlaps =
      std::ranges::any_of(tally_.reaches, [](const Reach& reach) { return reach.mention != reach.main; });
  return fmt::format("Shares are of the {}{} with an answer.{}{}", counted(base().raw, noun()),
                     is_weighted() ? fmt::format(" (weighted {:.1f})", base().weighted) : "",
                     overlaps || analysis_.corpus->respondent_column ? " One may mention several themes." : "",
                     analysis_.census ? " Similar texts are counted in a sample." : "");
}

std::string describe_tones(const Reach& reach) {
  std::string list;
  for (const auto& [count, word] : {std::pair(reach.positive, "positive"),
                                    {reach.negative, "negative"},
                                    {reach.mixed, "both"},
                                    {reach.unclear, "unclear"}}) {
    if (count > 0) list += fmt::format("{}{} {}", list.empty() ? "" : ", ", with_commas(count), word);
  }
  return list;
}

std::vector<std::string_view> remarks_on(const Theme& theme, const Reach& reach) {
  std::vector<std::string_view> remarks;
  if (theme.is_new) remarks.emplace_back("new");
  if (reach.is_divided()) remarks.emplace_back("divided");
  if (theme.is_weak) remarks.emplace_back("weak");
  if (has_written_name(theme)) remarks.emplace_back("written name");
  return remarks;
}

}  // namespace conspect
