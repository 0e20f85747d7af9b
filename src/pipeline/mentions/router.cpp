#include "pipeline/mentions/router.h"

#include <algorithm>

#include "base/indices.h"
#include "base/vector_math.h"

namespace conspect {

namespace {

/// A rule is a direction and then a bias. Without a vector, all are equal.
float score(std::span<const float> rule, std::span<const float> vector) {
  return vector.empty() ? 0 : dot(rule.first(vector.size()), vector) + rule.back();
}

}  // namespace

const std::string& follow(const Fork& fork, std::span<const float> vector) {
  std::vector<float> scores(fork.branches.size());
  for (std::size_t branch = 0; branch < scores.size(); ++branch) scores[branch] = score(fork.rules.row(branch), vector);
  return fork.branches[best_index(scores)];
}

Router::Router(const Fitted& fitted, const Analysis& analysis)
    : fitted_(fitted), subthemes_(analysis.themes.size()), rows_(analysis.themes.size()) {
  for (const Theme& theme : analysis.themes) indices_.emplace(theme.id, indices_.size());
  for (std::uint32_t part = 0; part < analysis.subthemes.size(); ++part) {
    if (const auto parent = indices_.find(analysis.subthemes[part].parent); parent != indices_.end())
      subthemes_[parent->second].push_back(part);
  }
  for (std::uint32_t row = 0; row < fitted.theme_of_row.size(); ++row) {
    std::vector<std::string_view> ends{fitted.theme_of_row[row]};
    for (const Fork& fork : fitted.forks) {
      if (std::erase(ends, fork.key) > 0) ends.insert(ends.end(), fork.branches.begin(), fork.branches.end());
    }
    for (const std::string_view id : ends) {
      if (const auto theme = indices_.find(id); theme != indices_.end()) rows_[theme->second].push_back(row);
    }
  }
}

Placement Router::route(const Place& found, std::span<const float> vector) const {
  if (!found.theme) return {};
  std::string_view id = fitted_.theme_of_row[*found.theme];
  for (const Fork& fork : fitted_.forks) {
    if (fork.key == id) id = follow(fork, vector);
  }
  return placement_in(id, std::clamp(found.fit, 0.0F, 1.0F), vector);
}

std::optional<std::uint32_t> Router::subtheme_in(std::uint32_t theme, std::span<const float> vector) const {
  if (subthemes_[theme].empty()) return std::nullopt;
  return *std::ranges::max_element(subthemes_[theme], {},
                                   [&](std::uint32_t part) { return score(fitted_.subtheme_rules.row(part), vector); });
}

Placement Router::placement_in(std::string_view id, float fit, std::span<const float> vector) const {
  const auto theme = indices_.find(id);
  if (theme == indices_.end()) return {id == kDismissed ? Status::dismissed : Status::unplaced};
  return {Status::placed, theme->second, fit, subtheme_in(theme->second, vector)};
}

std::unordered_map<std::uint64_t, Placement> known_places(const Fitted& fitted, const Analysis& analysis) {
  std::unordered_map<std::uint64_t, Placement> known;
  for (const auto& [hash, record] : fitted.corrected) known.emplace(hash, analysis.placements[record]);
  for (std::size_t record = 0; record < fitted.text_hashes.size(); ++record)
    known.emplace(fitted.text_hashes[record], analysis.placements[record]);
  known.erase(0);
  return known;
}

void reroute(Fitted& fitted, const std::string& from, const std::string& to) {
  std::ranges::replace(fitted.theme_of_row, from, to);
  if (fitted.theme_of_nothing == from) fitted.theme_of_nothing = to;
  for (Fork& fork : fitted.forks) std::ranges::replace(fork.branches, from, to);
}

}  // namespace conspect
