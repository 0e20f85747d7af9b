#include "report/findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/report.h"
#include "text/display.h"

namespace conspect {

namespace {

constexpr std::size_t kValuesNamed = 8;
constexpr std::size_t kValueWidth = 40;

std::string curly(std::string_view value) {
  return fmt::format("“{}”", shorten(printable(value), kValueWidth));
}

/// By theme: whether nothing in the run's own records mentions it.
std::vector<bool> find_latecomers(const Study& study, const Analysis& analysis) {
  std::vector<bool> is_late(analysis.themes.size(), study.batches.size() > 1 && !analysis.census);
  if (study.batches.size() < 2) return is_late;
  for (const Mention& mention : analysis.mentions) {
    if (analysis.question.in_whole(mention.source.field.record) >= study.batches[0].records) break;
    if (mention.theme) is_late[*mention.theme] = false;
  }
  return is_late;
}

/// A latecomer's earlier share is 0 only because nobody looked, so all that can be said of it is that it is new.
void drop_false_baselines(std::vector<Trend>& trends, const std::vector<bool>& is_late) {
  std::erase_if(trends, [&](const Trend& trend) {
    return is_late[trend.theme] && (trend.movement == Movement::kFalling || trend.movement == Movement::kSpike);
  });
  for (Trend& trend : trends) {
    if (!is_late[trend.theme]) continue;
    trend.movement = Movement::kNew;
    trend.mix.reset();
  }
  std::ranges::stable_sort(trends, {}, [](const Trend& trend) { return trend.mix.has_value(); });
}

}  // namespace

Findings::Findings(const Study& study, const Analysis& analysis)
    : corpus_(*analysis.corpus), is_late_(find_latecomers(study, analysis)) {
  if (corpus_.compare_columns.empty() && !corpus_.date_column) return;
  const std::vector<Coding> codings = code_records(analysis);
  for (std::size_t compared = 0; compared < corpus_.compare_columns.size(); ++compared)
    comparisons_.push_back(compare_themes(analysis, codings, compared, study.questions.size()));
  if (!corpus_.date_column) return;
  Timeline timeline = follow_themes(analysis, codings, comparisons_, study.questions.size());
  drop_false_baselines(timeline.trends, is_late_);
  if (!timeline.periods.all.empty()) timeline_ = std::move(timeline);
}

std::string Findings::figure(const Fraction& fraction) const {
  const auto& [count, base] = fraction;
  return fmt::format(
      "{} ({} of {}{})", percentage(count.weighted, base.weighted), with_commas(count.raw), with_commas(base.raw),
      corpus_.weight_column ? fmt::format("; weighted {:.1f} of {:.1f}", count.weighted, base.weighted) : "");
}

std::string Findings::describe(const Trend& trend) const {
  if (!timeline_) return "";
  const Period& period = timeline_->periods.all[trend.period];
  if (is_late_[trend.theme]) {
    return fmt::format("{} since {}. It came with an added batch; earlier texts were not read again for it.",
                       figure(trend.after), period.label);
  }
  const std::string_view unit = timeline_->periods.unit;
  const std::string when = period.label + (period.is_partial ? " (partial)" : "");
  const std::string_view within = unit == "week"   ? "in the week of"
                                  : unit == "day"  ? "on"
                                  : unit == "hour" ? "at"
                                                   : "in";
  const std::string change =
      trend.movement == Movement::kSpike
          ? fmt::format("{} {} {}, against {} at other times", figure(trend.after), within, when, figure(trend.before))
          : fmt::format("From {} before {} to {} since", figure(trend.before), period.label, figure(trend.after));
  if (!trend.mix) return change + ".";
  const Comparison& category = comparisons_[trend.mix->comparison];
  return fmt::format(
      "{}. What changed is who wrote: {} went from {} to {} of the answers. For the same {}, the change vanishes.",
      change, curly(category.groups.labels[trend.mix->group]), figure(trend.mix->before), figure(trend.mix->after),
      curly(heading(category)));
}

std::string Findings::describe(const Periods& periods) const {
  std::string text = fmt::format("By {}{}.", periods.unit, periods.unit == "week" ? ", from each Monday" : "");
  for (const Period& period : periods.all) {
    if (period.is_partial) text += fmt::format(" {} is a partial {}.", period.label, periods.unit);
  }
  return text +
         (periods.undated > 0 ? fmt::format(" Left out: {} with no date.", counted(periods.undated, "answer")) : "");
}

std::string Findings::describe(const Comparison& comparison) const {
  const Groups& groups = comparison.groups;
  std::string text = fmt::format("Read as a {}, because {}.", groups.is_score ? "score" : "category", groups.reason);
  if (groups.blank + groups.rare == 0) return text + " No value was left out.";
  text += " Left out: ";
  if (groups.blank > 0) text += counted(groups.blank, "answer") + " with no value" + (groups.rare > 0 ? ", and " : ".");
  if (groups.rare == 0) return text;
  text += counted(groups.rare, "answer") + (groups.is_score ? " with no number (" : " with a rarer value (");
  const std::size_t named = std::min(groups.left_out.size(), kValuesNamed);
  for (std::size_t index = 0; index < named; ++index) text += (index > 0 ? ", " : "") + curly(groups.left_out[index]);
  if (named < groups.left_out.size()) text += fmt::format(" and {} more", with_commas(groups.left_out.size() - named));
  return text + ").";
}

std::string Findings::describe(const MeanScore& score) {
  if (!score.mean) return "none";
  return fmt::format("{:.2f}", *score.mean) +
         (score.interval ? fmt::format(" ({:.2f} to {:.2f})", score.interval->first, score.interval->second) : "");
}

}  // namespace conspect
