#include "analysis/trends.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "analysis/labels.h"
#include "base/corpus.h"
#include "metrics/significance.h"

namespace conspect {

namespace {

// A steady change, an arrival and a spike.
constexpr double kKindsOfTest = 3;
constexpr double kSpikeRatio = 2;
// A theme is new if it was this much rarer before, allowing for a few texts that were placed in it by mistake; and if
// the time before holds this share of the answers.
constexpr double kNewRatio = 15;
constexpr double kLeastShareBefore = 0.25;
// A category can explain a change only if it leaves this much of the variation in time within its values. Versions,
// say, each have a time of their own, and would hide any trend.
constexpr double kLeastVariationLeft = 0.4;
// One-sided, at 95%.
constexpr double kConfidentErrors = 1.645;

double p_flat(const Panel::Slope& slope) {
  return slope.error > 0 ? normal_tails(slope.value / slope.error) : 1;
}

/// Finds each theme's movement, if it has one.
class Follower {
 public:
  Follower(const Analysis& analysis, std::span<const Coding> codings, const Periods& periods, std::size_t questions)
      : analysis_(analysis),
        codings_(codings),
        periods_(periods),
        count_(periods.all.size()),
        panel_(analysis, codings, periods.group_of, count_),
        tests_(kKindsOfTest * static_cast<double>(analysis.themes.size() * questions)) {
    double total = 0;
    for (const Count& base : table().bases) total += static_cast<double>(base.raw);
    double before = 0;
    for (std::size_t period = 0; period < count_; ++period) {
      const double share = static_cast<double>(table().bases[period].raw) / total;
      shares_before_.push_back(before);
      ranks_.push_back(before + share / 2);
      if (std::abs(before - 0.5) < std::abs(shares_before_[middle_] - 0.5)) middle_ = period;
      before += share;
      onwards_.push_back(panel_.split([&](std::size_t other) { return other >= period; }));
      alone_.push_back(panel_.split([&](std::size_t other) { return other == period; }));
    }
    if (count_ > 0) steady_ = panel_.contrast(ranks_);
  }

  const Crosstab& table() const { return panel_.table(); }

  std::optional<Trend> follow(std::uint32_t theme) const {
    if (count_ < 2) return std::nullopt;
    const std::optional<Trend> spike = find_spike(theme);
    const std::optional<Trend> arrival = find_arrival(theme);
    if (arrival) return spike && spike->period + 1 < count_ && spike->p < arrival->p ? spike : arrival;
    const std::optional<Trend> steady = find_steady(theme);
    if (!steady || !spike) return steady ? steady : spike;
    // What holds for most answers is no spike.
    if (spike->after.base.raw > spike->before.base.raw) return steady;
    // In a stratum of its own, the spike adds nothing to the slope.
    std::vector<std::size_t> strata(count_);
    strata[spike->period] = 1;
    const Panel::Slope rest = panel_.slope(theme, panel_.contrast(ranks_, strata));
    const bool goes_on = (rest.value > 0) == (steady->movement == Movement::kRising) && p_flat(rest) < kSignificance;
    return goes_on && (steady->p < spike->p || p_flat(rest) * tests_ < kSignificance) ? steady : spike;
  }

  /// Sets the mix of the trends that have none, if they vanish within this category's values.
  void explain(std::span<Trend> trends, const Groups& groups, std::size_t comparison) const {
    const std::size_t strata = groups.labels.size() + 1;  // the last for answers in no group
    GroupOf cells = periods_.group_of;
    for (std::size_t record = 0; record < cells.size(); ++record) {
      if (auto& cell = cells[record]) *cell += count_ * groups.group_of[record].value_or(strata - 1);
    }
    const Panel panel(analysis_, codings_, cells, strata * count_);
    for (Trend& trend : trends) {
      if (trend.mix) continue;
      const bool is_steady = trend.movement == Movement::kRising || trend.movement == Movement::kFalling;
      std::vector<double> values;
      std::vector<std::size_t> stratum_of;
      for (std::size_t cell = 0; cell < strata * count_; ++cell) {
        values.push_back(is_steady ? ranks_[cell % count_] : split_of(trend).is_inside[cell % count_] ? 1 : 0);
        stratum_of.push_back(cell / count_);
      }
      const Panel::Contrast overall = panel.contrast(values);
      const Panel::Contrast stratified = panel.contrast(values, stratum_of);
      if (stratified.squares < kLeastVariationLeft * overall.squares) continue;
      const double crude = panel.slope(trend.theme, overall).value;
      const Panel::Slope within = panel.slope(trend.theme, stratified);
      // Lack of evidence is not enough: what is left must be clearly less than the whole.
      const double left = within.value / crude;
      if (left < 0.5 && left + kConfidentErrors * within.error / std::abs(crude) < 1 &&
          (left <= 0 || p_flat(within) * tests_ >= kSignificance))
        trend.mix = find_cause(trend, panel.table(), groups, comparison);
    }
  }

  /// Sums over periods count a respondent once in each; the figures shown count each once.
  void recount(std::span<Trend> trends) const {
    std::map<const Panel::Split*, Crosstab> tables;
    for (Trend& trend : trends) {
      const auto [known, is_new] = tables.try_emplace(&split_of(trend));
      if (is_new) known->second = Panel(analysis_, codings_, sides_of(trend), 2).table();
      trend.before = known->second.at(trend.theme, 0);
      trend.after = known->second.at(trend.theme, 1);
    }
  }

 private:
  const Panel::Split& split_of(const Trend& trend) const {
    return (trend.movement == Movement::kSpike ? alone_ : onwards_)[trend.period];
  }

  GroupOf sides_of(const Trend& trend) const {
    GroupOf sides = periods_.group_of;
    for (auto& side : sides) {
      if (side) side = split_of(trend).is_inside[*side] ? 1 : 0;
    }
    return sides;
  }

  Trend describe(std::uint32_t theme, Movement movement, std::size_t period) const {
    Trend trend{theme, movement, period};
    trend.before = panel_.sum(theme, split_of(trend), false);
    trend.after = panel_.sum(theme, split_of(trend), true);
    return trend;
  }

  /// Time is measured in answers, so that a few early ones have no leverage. The halves must differ too.
  std::optional<Trend> find_steady(std::uint32_t theme) const {
    const Panel::Slope slope = panel_.slope(theme, steady_);
    Trend trend = describe(theme, slope.value > 0 ? Movement::kRising : Movement::kFalling, middle_);
    trend.p = tests_ * p_flat(slope);
    if (trend.p >= kSignificance) return std::nullopt;
    // Where one half is small the normal curve is too bold, and the exact test has to be as sure.
    const double halves = panel_.p_higher(theme, split_of(trend), slope.value > 0);
    const bool is_lopsided = std::abs(shares_before_[middle_] - 0.5) > 0.25;
    return halves * (is_lopsided ? 2 * tests_ : 1) < kSignificance ? std::optional(trend) : std::nullopt;
  }

  /// The surest of the periods in which, or from which on, the share is `ratio` times as high.
  std::optional<Trend> find_jump(std::uint32_t theme, Movement movement, double ratio, double least_before) const {
    std::optional<Trend> best;
    for (std::size_t period = 0; period < count_; ++period) {
      Trend trend = describe(theme, movement, period);
      if (movement == Movement::kSpike && periods_.all[period].is_gathered) continue;
      if (shares_before_[period] < least_before || trend.after.share() < ratio * trend.before.share()) continue;
      trend.p = tests_ * static_cast<double>(count_) * panel_.p_higher(theme, split_of(trend), true);
      if (trend.p < (best ? best->p : kSignificance)) best = trend;
    }
    return best;
  }

  std::optional<Trend> find_spike(std::uint32_t theme) const {
    return count_ > 2 ? find_jump(theme, Movement::kSpike, kSpikeRatio, 0) : std::nullopt;
  }

  std::optional<Trend> find_arrival(std::uint32_t theme) const {
    return find_jump(theme, Movement::kNew, kNewRatio, kLeastShareBefore);
  }

  Mix find_cause(const Trend& trend, const Crosstab& cells, const Groups& groups, std::size_t comparison) const {
    const double overall = (trend.before.count.weighted + trend.after.count.weighted) /
                           (trend.before.base.weighted + trend.after.base.weighted);
    Mix mix{comparison};
    double largest = -std::numeric_limits<double>::infinity();
    for (std::size_t group = 0; group < groups.labels.size(); ++group) {
      double bases[2] = {};
      double mentions = 0;
      for (std::size_t period = 0; period < count_; ++period) {
        bases[split_of(trend).is_inside[period] ? 1 : 0] += cells.bases[group * count_ + period].weighted;
        mentions += cells.mentions[trend.theme][group * count_ + period].weighted;
      }
      const double growth = bases[1] / trend.after.base.weighted - bases[0] / trend.before.base.weighted;
      const double excess = mentions / (bases[0] + bases[1]) - overall;
      // Of two values that explain as much, the one that speaks of the theme is the plainer cause.
      const double effect = growth * excess * (trend.movement == Movement::kFalling ? -1 : 1) * (excess > 0 ? 2 : 1);
      if (effect > largest) std::tie(largest, mix.group) = std::pair(effect, group);
    }
    GroupOf sides = sides_of(trend);
    const std::vector<Count> all = Panel(analysis_, {}, sides, 2).table().bases;
    for (std::size_t record = 0; record < sides.size(); ++record) {
      if (groups.group_of[record] != mix.group) sides[record].reset();
    }
    const std::vector<Count> own = Panel(analysis_, {}, sides, 2).table().bases;
    mix.before = {own[0], all[0]};
    mix.after = {own[1], all[1]};
    return mix;
  }

  const Analysis& analysis_;
  std::span<const Coding> codings_;
  const Periods& periods_;
  std::size_t count_;
  Panel panel_;
  double tests_;
  /// By period: the share of the answers that come before it, and before its middle.
  std::vector<double> shares_before_;
  std::vector<double> ranks_;
  /// The period that starts the later half.
  std::size_t middle_ = 0;
  std::vector<Panel::Split> onwards_;
  std::vector<Panel::Split> alone_;
  Panel::Contrast steady_;
};

}  // namespace

Timeline follow_themes(const Analysis& analysis, std::span<const Coding> codings,
                       std::span<const Comparison> comparisons, std::size_t questions) {
  Timeline timeline{divide_time(analysis)};
  const Follower follower(analysis, codings, timeline.periods, questions);
  timeline.table = follower.table();
  std::vector<Trend>& trends = timeline.trends;
  for (std::uint32_t theme = 0; theme < analysis.themes.size(); ++theme) {
    if (const std::optional<Trend> trend = follower.follow(theme)) trends.push_back(*trend);
  }
  // A category with few values is the plainer explanation.
  std::multimap<std::size_t, std::size_t> categories;
  for (std::size_t index = 0; index < comparisons.size(); ++index) {
    const Groups& groups = comparisons[index].groups;
    if (!groups.is_score && groups.labels.size() > 1 && !trends.empty())
      categories.emplace(groups.labels.size(), index);
  }
  for (const auto& [values, index] : categories) follower.explain(trends, comparisons[index].groups, index);
  if (!analysis.corpus->respondents.empty()) follower.recount(trends);
  std::ranges::stable_sort(trends, {}, [](const Trend& trend) { return std::pair(trend.mix.has_value(), trend.p); });
  return timeline;
}

std::string_view name_of(const Trend& trend) {
  if (trend.mix) return "change of mix";
  switch (trend.movement) {
    case Movement::kRising:
      return "rising";
    case Movement::kFalling:
      return "falling";
    case Movement::kNew:
      return "new";
    default:
      return "spike";
  }
}

}  // namespace conspect
