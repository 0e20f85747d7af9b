#include "report/findings_json.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/labels.h"
#include "base/corpus.h"
#include "base/rounding.h"

namespace conspect {

namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMostLeftOut = 100;

double p_value(double p) {
  constexpr double kLeast = 1e-300;
  return p < kLeast ? 0 : Json::parse(fmt::format("{:.2e}", p)).get<double>();
}

Json describe_counts(std::span<const Count> counts, bool is_weighted) {
  Json json{{"counts", Json::array()}};
  for (const Count& count : counts) json["counts"].push_back(count.raw);
  if (!is_weighted) return json;
  for (const Count& count : counts) json["weighted"].push_back(rounded(count.weighted));
  return json;
}

void add_table(Json& json, const Crosstab& table, const Analysis& analysis) {
  const bool is_weighted = analysis.corpus->weight_column.has_value();
  json["base"] = describe_counts(table.bases, is_weighted);
  json["themes"] = Json::array();
  for (std::size_t theme = 0; theme < analysis.themes.size(); ++theme)
    json["themes"]
        .emplace_back(Json{{"id", analysis.themes[theme].id}})
        .update(describe_counts(table.mentions[theme], is_weighted));
}

Json describe_time(const Timeline& timeline, const Findings& findings, const Analysis& analysis) {
  const bool is_weighted = analysis.corpus->weight_column.has_value();
  Json periods = Json::array();
  for (const Period& period : timeline.periods.all)
    periods.push_back({{"label", period.label},
                       {"start", period.start.empty() ? Json() : Json(period.start)},
                       {"partial", period.is_partial}});
  Json trends = Json::array();
  for (const Trend& trend : timeline.trends) {
    Json& json = trends.emplace_back(Json{{"theme", analysis.themes[trend.theme].id},
                                          {"change", name_of(trend)},
                                          {"period", timeline.periods.all[trend.period].label},
                                          {"before", describe_fraction(trend.before, is_weighted)},
                                          {"after", describe_fraction(trend.after, is_weighted)},
                                          {"p", p_value(trend.p)},
                                          {"text", findings.describe(trend)}});
    if (!trend.mix) continue;
    const Comparison& category = findings.comparisons()[trend.mix->comparison];
    json["mix"] = {{"column", analysis.corpus->table.columns()[category.column]},
                   {"value", category.groups.labels[trend.mix->group]},
                   {"before", describe_fraction(trend.mix->before, is_weighted)},
                   {"after", describe_fraction(trend.mix->after, is_weighted)}};
  }
  Json json{{"unit", timeline.periods.unit},
            {"periods", std::move(periods)},
            {"undated", timeline.periods.undated},
            {"trends", std::move(trends)}};
  add_table(json, timeline.table, analysis);
  return json;
}

Json describe_comparison(const Comparison& comparison, const Analysis& analysis) {
  const Groups& groups = comparison.groups;
  Json left_out = Json::array();
  for (const std::string& value : std::span(groups.left_out).first(std::min(groups.left_out.size(), kMostLeftOut)))
    left_out.push_back(value);
  Json json{{"column", analysis.corpus->table.columns()[comparison.column]},
            {"kind", groups.is_score ? "score" : "category"},
            {"reason", groups.reason},
            {"values", groups.labels},
            {"left_out", {{"blank", groups.blank}, {"other", groups.rare}, {"values", std::move(left_out)}}}};
  add_table(json, comparison.table, analysis);
  if (groups.is_score) {
    json["overall"] = describe_mean(comparison.overall);
    for (std::size_t theme = 0; theme < comparison.means.size(); ++theme) {
      const MeanScore& score = comparison.means[theme];
      json["themes"][theme].update(describe_mean(score));
      json["themes"][theme].update({{"pull", rounded(score.pull)}, {"p", p_value(score.p)}});
    }
    for (const bool down : {true, false}) {
      Json& ids = json[down ? "pull_down" : "pull_up"] = Json::array();
      for (const std::uint32_t theme : comparison.pulling(down)) ids.push_back(analysis.themes[theme].id);
    }
    return json;
  }
  json["differences"] = Json::array();
  for (const auto& [theme, group, is_more, p] : comparison.differences) {
    json["differences"].push_back({{"theme", analysis.themes[theme].id},
                                   {"value", groups.labels[group]},
                                   {"has", is_more ? "more" : "less"},
                                   {"mentioned", describe_fraction(comparison.table.at(theme, group),
                                                                   analysis.corpus->weight_column.has_value())},
                                   {"p", p_value(p)}});
  }
  return json;
}

}  // namespace

double rounded(double value) {
  return round_to(value, 6);
}

Json describe_fraction(const Fraction& fraction, bool is_weighted) {
  const auto share = [](double part, double whole) { return whole > 0 ? Json(rounded(part / whole)) : Json(); };
  const auto& [count, base] = fraction;
  Json json{{"count", count.raw},
            {"base", base.raw},
            {"share", share(static_cast<double>(count.raw), static_cast<double>(base.raw))}};
  if (is_weighted)
    json["weighted"] = {{"count", rounded(count.weighted)},
                        {"base", rounded(base.weighted)},
                        {"share", share(count.weighted, base.weighted)}};
  return json;
}

Json describe_mean(const MeanScore& score) {
  return {
      {"respondents", score.respondents},
      {"mean", score.mean ? Json(rounded(*score.mean)) : Json()},
      {"interval", score.interval ? Json{rounded(score.interval->first), rounded(score.interval->second)} : Json()}};
}

Json describe_findings(const Findings& findings, const Analysis& analysis) {
  Json json = Json::object();
  if (const auto& timeline = findings.timeline()) json["time"] = describe_time(*timeline, findings, analysis);
  for (const Comparison& comparison : findings.comparisons())
    json["compare"].push_back(describe_comparison(comparison, analysis));
  return json;
}

}  // namespace conspect
