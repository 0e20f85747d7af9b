#include "pipeline/project/carry_over.h"

#include <algorithm>
#include <set>

#include "analysis/tally.h"
#include "analysis/themes.h"
#include "base/indices.h"
#include "store/project.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

/// By the id of a theme that has gone: where most of its records are now.
std::map<std::string, std::string> find_heirs(const Analysis& then, const Analysis& now) {
  std::vector<std::map<std::string_view, std::size_t>> holders(then.themes.size());
  for (std::uint32_t record = 0; record < then.placements.size(); ++record) {
    if (then.placements[record].status == Status::placed)
      ++holders[then.placements[record].theme][destination_of(now, record)];
  }
  std::map<std::string, std::string> heirs;
  for (std::size_t theme = 0; theme < holders.size(); ++theme) {
    if (holders[theme].empty() || find_id(now.themes, then.themes[theme].id)) continue;
    heirs[then.themes[theme].id] = heaviest_key(holders[theme]);
  }
  return heirs;
}

std::map<std::string, std::string> names_to_change(const std::map<std::string, std::string>& names,
                                                   const Analysis& now) {
  std::map<std::string, std::string> changed;
  for (const Theme* theme : all_levels(now)) {
    const auto given = names.find(theme->id);
    if (given != names.end() && given->second != one_line(theme->name)) changed.insert(*given);
  }
  return changed;
}

}  // namespace

std::string_view destination_of(const Analysis& analysis, std::uint32_t record) {
  const Placement& placement = analysis.placements[record];
  if (placement.status == Status::placed) return analysis.themes[placement.theme].id;
  return placement.status == Status::dismissed ? kDismissed : "";
}

Corrections carry_over(Corrections corrections, const Analysis& then, const Analysis& now) {
  auto& [names, moves, marks] = corrections;
  names = names_to_change(names, now);
  std::map<std::string, std::string> named;
  for (const Theme& theme : now.themes)
    named.emplace(fold(names.contains(theme.id) ? names[theme.id] : one_line(theme.name)), theme.id);
  const std::map<std::string, std::string> heirs = find_heirs(then, now);
  for (Corrections::Move& move : moves) {
    const auto& known = move.is_new ? named : heirs;
    if (const auto id = known.find(move.is_new ? fold(move.to) : move.to); id != known.end())
      move = {move.record, id->second};
  }
  std::erase_if(moves, [&](const Corrections::Move& move) {
    return !move.is_new && move.to == destination_of(now, move.record);
  });

  if (marks.empty()) return corrections;
  std::set<std::pair<std::uint32_t, std::uint32_t>> mentioned;
  for (const Coding& coding : code_records(now)) mentioned.emplace(coding.record, coding.theme);
  for (Corrections::Mark& mark : marks) {
    if (const auto heir = heirs.find(mark.theme); heir != heirs.end() && mark.is_mentioned) mark.theme = heir->second;
  }
  std::erase_if(marks, [&](const Corrections::Mark& mark) {
    const auto theme = find_id(now.themes, mark.theme);
    return !theme || now.placements[mark.record].status > Status::unplaced ||
           mentioned.contains({mark.record, *theme}) == mark.is_mentioned;
  });
  return corrections;
}

}  // namespace conspect
