#include "analysis/comparisons.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/census.h"
#include "base/corpus.h"
#include "base/indices.h"
#include "metrics/significance.h"

namespace conspect {

namespace {

constexpr double kFewestForInterval = 3;
constexpr double kFewestForTest = 5;

std::vector<Difference> find_differences(const Panel& panel, double tests_per_group) {
  const Crosstab& table = panel.table();
  const std::size_t groups = table.bases.size();
  // Of two groups, each is the other's rest.
  const double tests = tests_per_group * static_cast<double>(groups == 2 ? 1 : groups);
  std::vector<Difference> differences;
  for (std::uint32_t group = 0; group < groups; ++group) {
    const Panel::Split split = panel.split([&](std::size_t other) { return other == group; });
    for (std::uint32_t theme = 0; theme < table.mentions.size(); ++theme) {
      for (const bool is_more : {true, false}) {
        const double p = 2 * tests * panel.p_higher(theme, split, is_more);
        if (p < kSignificance) differences.push_back({theme, group, is_more, p});
      }
    }
  }
  std::ranges::stable_sort(differences, {}, &Difference::p);
  return differences;
}

/// Scores are less the lowest one, so that large numbers keep their precision.
struct Sums {
  WeightedMean all;
  /// By theme, of those who mention it: the answers that do, and all their answers.
  std::vector<WeightedMean> mentioning;
  std::vector<WeightedMean> whole;
};

Sums sum_scores(const Analysis& analysis, std::span<const Coding> codings,
                std::span<const std::optional<double>> scores, std::span<const std::uint32_t> records, double lowest) {
  const Corpus& corpus = *analysis.corpus;
  Sums sums{{}, std::vector<WeightedMean>(analysis.themes.size()), std::vector<WeightedMean>(analysis.themes.size())};
  if (const Census* census = analysis.census.get()) {
    for (const std::uint32_t record : records) {
      const Stratum& stratum = census->strata[record - census->first_record];
      const double score = scores[record].value_or(lowest) - lowest;
      sums.all.add(score, 1, stratum.answers);
      for (const auto& [theme, reach] : stratum.reaches) {
        if (theme < analysis.themes.size()) sums.mentioning[theme].add(score, 1, reach.mention.raw);
      }
    }
    sums.whole = sums.mentioning;
    return sums;
  }
  WeightedMean own;
  std::map<std::uint32_t, WeightedMean> own_by_theme;
  for (std::size_t index = 0; index < records.size(); ++index) {
    const std::uint32_t record = records[index];
    const double score = scores[record].value_or(lowest) - lowest;
    own.add(score, 1);
    for (const Coding& coding : codings_of(record, codings)) {
      if (coding.theme < analysis.themes.size()) own_by_theme[coding.theme].add(score, 1);
    }
    if (index + 1 < records.size() && corpus.respondent(records[index + 1]) == corpus.respondent(record)) continue;
    sums.all.add(own.mean(), corpus.weight(record));
    for (const auto& [theme, mean] : own_by_theme) {
      sums.mentioning[theme].add(mean.mean(), corpus.weight(record));
      sums.whole[theme].add(own.mean(), corpus.weight(record));
    }
    own = {};
    own_by_theme.clear();
  }
  return sums;
}

bool has_at_least(const WeightedMean& sum, double respondents) {
  return sum.size() > 0 && sum.weight() > 0 && sum.effective_size() > respondents - 1e-6;
}

MeanScore describe_mean(const WeightedMean& sum, std::pair<double, double> range) {
  MeanScore score{.respondents = sum.size()};
  if (!has_at_least(sum, 1)) return score;
  const double mean = score.mean.emplace(range.first + sum.mean());
  if (!has_at_least(sum, kFewestForInterval)) return score;
  const double margin = sum.margin();
  score.interval = {std::max(mean - margin, range.first), std::min(mean + margin, range.second)};
  return score;
}

/// A t test in which neither side is taken to vary less than all do: a few people often give one score by chance.
double p_same_mean(const WeightedMean& own, const WeightedMean& rest, const WeightedMean& all) {
  double variance = 0;
  for (const WeightedMean* side : {&own, &rest})
    variance += std::max(std::pow(side->standard_error(), 2), all.variance() / side->effective_size());
  if (variance <= 0) return 1;
  return student_tails((own.mean() - rest.mean()) / std::sqrt(variance),
                       std::min(own.effective_size(), rest.effective_size()) - 1);
}

void find_means(const Analysis& analysis, std::span<const Coding> codings,
                std::span<const std::optional<double>> scores, double tests, Comparison& comparison) {
  std::vector<std::uint32_t> records = analysis.census ? indices(scores.size()) : answers_by_respondent(analysis);
  std::erase_if(records, [&](std::uint32_t record) {
    return !scores[record] || !comparison.groups.group_of[record] || answers_in(analysis, record) == 0;
  });
  comparison.means.resize(analysis.themes.size());
  if (records.empty()) return;
  const auto score_of = [&](std::uint32_t record) { return scores[record].value_or(0); };
  const auto [lowest, highest] = std::ranges::minmax(records, {}, score_of);
  comparison.range = {score_of(lowest), score_of(highest)};
  const Sums sums = sum_scores(analysis, codings, scores, records, comparison.range.first);
  comparison.overall = describe_mean(sums.all, comparison.range);
  for (std::size_t theme = 0; theme < analysis.themes.size(); ++theme) {
    const WeightedMean& own = sums.mentioning[theme];
    const WeightedMean rest = sums.all.without(sums.whole[theme]);
    MeanScore& score = comparison.means[theme] = describe_mean(own, comparison.range);
    if (has_at_least(rest, 1)) score.pull = sums.all.mean() - rest.mean();
    if (has_at_least(own, kFewestForTest) && has_at_least(rest, kFewestForTest) &&
        score.pull * (own.mean() - rest.mean()) > 0)
      score.p = std::min(1.0, tests * p_same_mean(own, rest, sums.all));
  }
}

}  // namespace

std::vector<std::uint32_t> Comparison::pulling(bool down) const {
  std::vector<std::uint32_t> themes = indices(means.size());
  std::erase_if(themes,
                [&](std::uint32_t theme) { return !means[theme].differs() || (means[theme].pull < 0) != down; });
  std::ranges::stable_sort(themes, std::greater(), [&](std::uint32_t theme) { return std::abs(means[theme].pull); });
  return themes;
}

Comparison compare_themes(const Analysis& analysis, std::span<const Coding> codings, std::size_t compared,
                          std::size_t questions) {
  Comparison comparison{analysis.corpus->compare_columns[compared], group_answers(analysis, compared)};
  const Panel panel(analysis, codings, comparison.groups.group_of, comparison.groups.labels.size());
  comparison.table = panel.table();
  const auto tests = static_cast<double>(analysis.themes.size() * questions);
  if (comparison.groups.is_score) {
    find_means(analysis, codings, analysis.corpus->compare_numbers[compared], tests, comparison);
  } else {
    comparison.differences = find_differences(panel, tests);
  }
  return comparison;
}

}  // namespace conspect
