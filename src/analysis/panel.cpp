#include "analysis/panel.h"

#include <algorithm>
#include <cmath>

#include "base/corpus.h"
#include "base/indices.h"
#include "metrics/significance.h"

namespace conspect {

namespace {

void add(Count& sum, const Count& count) {
  sum.raw += count.raw;
  sum.weighted += count.weighted;
}

/// The mean weight of some respondents, each counted by their weight.
struct Heft {
  double sum = 0;
  double squares = 0;

  void add(double weight) {
    sum += weight;
    squares += weight * weight;
  }
  double mean() const { return sum > 0 ? squares / sum : 0; }
};

}  // namespace

std::vector<std::uint32_t> answers_by_respondent(const Analysis& analysis) {
  const Corpus& corpus = *analysis.corpus;
  std::vector<std::uint32_t> records = indices(corpus.size());
  std::erase_if(records, [&](std::uint32_t record) { return analysis.placements[record].status > Status::unplaced; });
  if (!corpus.respondents.empty())
    std::ranges::stable_sort(records, {}, [&](std::uint32_t record) { return corpus.respondents[record]; });
  return records;
}

std::span<const Coding> codings_of(std::uint32_t record, std::span<const Coding> codings) {
  const auto first = std::ranges::lower_bound(codings, record, {}, &Coding::record);
  return {first, std::find_if(first, codings.end(), [&](const Coding& coding) { return coding.record != record; })};
}

Panel::Panel(const Analysis& analysis, std::span<const Coding> codings, const GroupOf& group_of, std::size_t groups)
    : table_{std::vector<Count>(groups), {analysis.themes.size(), std::vector<Count>(groups)}}, squares_(groups) {
  if (analysis.census) {
    const std::vector<Tally> tallies = tally_groups(analysis, group_of, groups);
    for (std::size_t group = 0; group < groups; ++group) {
      table_.bases[group] = tallies[group].base;
      squares_[group] = tallies[group].base.weighted;
      for (std::size_t theme = 0; theme < analysis.themes.size(); ++theme)
        table_.mentions[theme][group] = tallies[group].reaches[theme].mention;
    }
    inflation_.assign(analysis.themes.size(), 1);
    return;
  }
  const Corpus& corpus = *analysis.corpus;
  const std::vector<std::uint32_t> records = answers_by_respondent(analysis);
  Heft all;
  std::vector<Heft> by_theme(analysis.themes.size());
  std::vector<std::uint32_t> own_groups;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> own_mentions;  // theme, group
  for (std::size_t index = 0; index < records.size(); ++index) {
    const std::uint32_t record = records[index];
    if (const auto group = group_of[record]) {
      own_groups.push_back(*group);
      for (const Coding& coding : codings_of(record, codings)) {
        if (coding.theme < by_theme.size()) own_mentions.emplace_back(coding.theme, *group);
      }
    }
    if (index + 1 < records.size() && corpus.respondent(records[index + 1]) == corpus.respondent(record)) continue;
    const double weight = corpus.weight(record);
    sort_unique(own_groups);
    sort_unique(own_mentions);
    for (const std::uint32_t group : own_groups) add(table_.bases[group], {1, weight});
    all.add(weight * static_cast<double>(own_groups.size()));
    if (own_groups.size() == 1) squares_[own_groups[0]] += weight * weight;
    if (own_groups.size() > 1) regulars_.push_back({weight, own_groups});
    double theme_weight = 0;
    for (std::size_t at = 0; at < own_mentions.size(); ++at) {
      const auto [theme, group] = own_mentions[at];
      add(table_.mentions[theme][group], {1, weight});
      theme_weight += weight;
      if (at + 1 < own_mentions.size() && own_mentions[at + 1].first == theme) continue;
      by_theme[theme].add(theme_weight);
      theme_weight = 0;
    }
    own_groups.clear();
    own_mentions.clear();
  }
  for (const Heft& heft : by_theme) inflation_.push_back(heft.mean() > all.mean() ? heft.mean() / all.mean() : 1);
}

Panel::Split Panel::split(const std::function<bool(std::size_t)>& is_inside) const {
  Split split;
  Heft sides[2];
  for (std::size_t group = 0; group < squares_.size(); ++group) {
    split.is_inside.push_back(is_inside(group));
    Heft& side = sides[split.is_inside[group] ? 1 : 0];
    side.sum += table_.bases[group].weighted;
    side.squares += squares_[group];
  }
  for (const Regular& regular : regulars_) {
    double weights[2] = {};
    for (const std::uint32_t group : regular.groups) weights[split.is_inside[group] ? 1 : 0] += regular.weight;
    for (const int side : {0, 1}) sides[side].squares += weights[side] * weights[side];
  }
  for (const int side : {0, 1})
    split.effective_sizes[side] = sides[side].sum > 0 ? sides[side].sum / sides[side].mean() : 0;
  return split;
}

Fraction Panel::sum(std::size_t theme, const Split& split, bool inside) const {
  Fraction sum;
  for (std::size_t group = 0; group < squares_.size(); ++group) {
    if (split.is_inside[group] != inside) continue;
    add(sum.count, table_.mentions[theme][group]);
    add(sum.base, table_.bases[group]);
  }
  return sum;
}

double Panel::p_higher(std::size_t theme, const Split& split, bool inside) const {
  constexpr double kSlack = 1e-6;
  const double share = sum(theme, split, inside).share();
  const double other_share = sum(theme, split, !inside).share();
  if (share <= other_share) return 1;
  const double size = std::floor(split.effective_sizes[inside ? 1 : 0] / inflation_[theme] + kSlack);
  const double other_size = std::floor(split.effective_sizes[inside ? 0 : 1] / inflation_[theme] + kSlack);
  const auto whole = [](double value) { return static_cast<std::size_t>(std::max(value, 0.0)); };
  // Rounding goes against the finding.
  return fisher_greater(whole(share * size + kSlack), whole(size), whole(std::ceil(other_share * other_size - kSlack)),
                        whole(other_size));
}

Panel::Contrast Panel::contrast(std::vector<double> values, std::vector<std::size_t> stratum_of) const {
  stratum_of.resize(values.size());
  const std::size_t strata = std::ranges::max(stratum_of) + 1;
  std::vector<WeightedMean> means(strata);
  for (std::size_t group = 0; group < values.size(); ++group)
    means[stratum_of[group]].add(values[group], table_.bases[group].weighted);
  Contrast contrast{.spreads = std::vector<double>(strata)};
  for (std::size_t group = 0; group < values.size(); ++group) {
    const WeightedMean& mean = means[stratum_of[group]];
    values[group] = mean.weight() > 0 ? values[group] - mean.mean() : 0;
    contrast.squares += table_.bases[group].weighted * values[group] * values[group];
    contrast.spreads[stratum_of[group]] += squares_[group] * values[group] * values[group];
  }
  // One respondent's terms of one sign add up before they are squared.
  for (const Regular& regular : regulars_) {
    double sums[2] = {};
    for (const std::uint32_t group : regular.groups) sums[values[group] > 0 ? 1 : 0] += values[group];
    for (const std::uint32_t group : regular.groups)
      contrast.spreads[stratum_of[group]] +=
          regular.weight * regular.weight * values[group] * sums[values[group] > 0 ? 1 : 0];
  }
  contrast.values = std::move(values);
  contrast.stratum_of = std::move(stratum_of);
  return contrast;
}

Panel::Slope Panel::slope(std::size_t theme, const Contrast& contrast) const {
  std::vector<Fraction> strata(contrast.spreads.size());
  double score = 0;
  double weight = 0;
  for (std::size_t group = 0; group < squares_.size(); ++group) {
    score += table_.mentions[theme][group].weighted * contrast.values[group];
    weight += table_.bases[group].weighted;
    add(strata[contrast.stratum_of[group]].count, table_.mentions[theme][group]);
    add(strata[contrast.stratum_of[group]].base, table_.bases[group]);
  }
  if (contrast.squares <= 1e-12 * weight) return {0, INFINITY};
  double variance = 0;
  for (std::size_t stratum = 0; stratum < strata.size(); ++stratum)
    variance += strata[stratum].share() * std::max(0.0, 1 - strata[stratum].share()) * contrast.spreads[stratum];
  return {score / contrast.squares, std::sqrt(variance * inflation_[theme]) / contrast.squares};
}

}  // namespace conspect
