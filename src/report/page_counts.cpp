#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/labels.h"
#include "base/corpus.h"
#include "report/findings_json.h"
#include "report/page.h"

namespace conspect {

namespace {

using Json = nlohmann::ordered_json;

// The numbers in all rows; each takes about three bytes.
constexpr std::size_t kRowNumbers = 2'400'000;
// From here on, a page without a row for each answer has no filters either.
constexpr std::size_t kTightnessWithoutFilters = 4;

/// Flat: the base and those who mention nothing, raw and weighted; then for each theme that is mentioned, its index,
/// its raw and weighted count, and those who are positive, negative and both.
Json describe_tally(const Tally& tally) {
  const auto weight = [](const Count& count) {
    return count.weighted == static_cast<double>(count.raw) ? Json(count.raw) : Json(rounded(count.weighted));
  };
  Json flat{tally.base.raw, weight(tally.base), tally.none.raw, weight(tally.none)};
  for (std::size_t theme = 0; theme < tally.reaches.size(); ++theme) {
    const Reach& reach = tally.reaches[theme];
    if (reach.mention.raw > 0)
      flat.insert(flat.end(),
                  {theme, reach.mention.raw, weight(reach.mention), reach.positive, reach.negative, reach.mixed});
  }
  return flat;
}

/// A column or the date, to filter by.
struct Filter {
  Json json;
  const GroupOf* group_of;
};

Filter describe_time(const Timeline& timeline, const Findings& findings, const Corpus& corpus) {
  Json json{{"kind", "time"},
            {"name", head(corpus.heading(corpus.date_column.value_or(0)), kPageCellBytes)},
            {"unit", timeline.periods.unit},
            {"range", timeline.periods.range},
            {"reading", findings.describe(timeline.periods)},
            {"trends", Json::array()}};
  for (const Period& period : timeline.periods.all) {
    json["values"].push_back(period.label);
    json["partial"].push_back(period.is_partial);
  }
  for (const Trend& trend : timeline.trends)
    json["trends"].push_back({{"theme", trend.theme}, {"change", name_of(trend)}, {"text", findings.describe(trend)}});
  return {std::move(json), &timeline.periods.group_of};
}

Filter describe_column(const Comparison& comparison, const Findings& findings) {
  Json json{{"kind", comparison.groups.is_score ? "score" : "category"},
            {"name", head(findings.heading(comparison), kPageCellBytes)},
            {"reading", findings.describe(comparison)},
            {"values", Json::array()},
            {"differences", Json::array()},
            {"means", Json::array()}};
  for (const std::string& label : comparison.groups.labels) json["values"].push_back(head(label, kPageCellBytes));
  for (const Difference& difference : comparison.differences)
    json["differences"].push_back({difference.theme, difference.group, difference.is_more ? 1 : -1});
  if (comparison.groups.is_score) json["overall"] = describe_mean(comparison.overall);
  for (const MeanScore& score : comparison.means)
    json["means"]
        .emplace_back(describe_mean(score))
        .update({{"pull", rounded(score.pull)}, {"differs", score.differs()}});
  return {std::move(json), &comparison.groups.group_of};
}

/// A list for each property. A code is four times a theme, plus 1 if positive and 2 if negative.
Json describe_rows(const Analysis& analysis, std::span<const Coding> codings, std::span<const std::uint32_t> records) {
  const Corpus& corpus = *analysis.corpus;
  std::vector<std::int64_t> themes;
  std::vector<std::size_t> sizes;
  std::vector<std::uint32_t> codes;
  std::vector<int> repeats;
  std::vector<double> weights;
  for (std::size_t row = 0; row < records.size(); ++row) {
    const std::uint32_t record = records[row];
    const Placement& placement = analysis.placements[record];
    themes.push_back(placement.status == Status::placed ? std::int64_t{placement.theme} : -1);
    const std::span<const Coding> own = codings_of(record, codings);
    sizes.push_back(own.size());
    for (const Coding& coding : own)
      codes.push_back(4 * coding.theme + (coding.has_positive ? 1 : 0) + (coding.has_negative ? 2 : 0));
    if (corpus.respondent_column)
      repeats.push_back(row > 0 && corpus.respondent(records[row - 1]) == corpus.respondent(record) ? 1 : 0);
    if (corpus.weight_column) weights.push_back(corpus.weight(record));
  }
  return {{"main", themes}, {"sizes", sizes}, {"codes", codes}, {"repeats", repeats}, {"weights", weights}};
}

}  // namespace

Json describe_counts(const Analysis& analysis, const Findings& findings, const PageTexts& texts, const PageRoom& room,
                     std::vector<std::uint32_t>& row_of) {
  const Corpus& corpus = *analysis.corpus;
  std::vector<Filter> filters;
  if (const auto& timeline = findings.timeline()) filters.push_back(describe_time(*timeline, findings, corpus));
  for (const Comparison& comparison : findings.comparisons()) filters.push_back(describe_column(comparison, findings));

  const std::vector<Coding> codings = code_records(analysis);
  std::vector<std::uint32_t> records = answers_by_respondent(analysis);
  const std::size_t per_row = 2 + filters.size() + (corpus.weight_column ? 4 : 0) + (corpus.respondent_column ? 1 : 0);
  const bool is_complete =
      texts.is_complete() ||
      (!filters.empty() && !analysis.census && codings.size() + records.size() * per_row <= room.part_of(kRowNumbers));
  if (!is_complete) std::erase_if(records, [&](std::uint32_t record) { return texts.find(record) < 0; });
  const bool drops_filters = !is_complete && !filters.empty() && room.tightness >= kTightnessWithoutFilters;
  if (drops_filters) filters.clear();
  row_of.assign(corpus.size(), 0);
  for (std::uint32_t row = 0; row < records.size(); ++row) row_of[records[row]] = row;

  Json json{{"tally", describe_tally(tally(analysis))},
            {"rows", describe_rows(analysis, codings, records)},
            {"filters", Json::array()},
            {"dropsFilters", drops_filters}};
  json["rows"]["complete"] = is_complete;
  for (auto& [filter, group_of] : filters) {
    std::vector<std::int64_t> values;
    for (const std::uint32_t record : records) {
      const std::optional<std::uint32_t> group = (*group_of)[record];
      values.push_back(group ? std::int64_t{*group} : -1);
    }
    filter["ofRow"] = values;
    if (!is_complete) {
      filter["tallies"] = Json::array();
      for (const Tally& group : tally_groups(analysis, *group_of, filter["values"].size()))
        filter["tallies"].push_back(describe_tally(group));
    }
    json["filters"].push_back(std::move(filter));
  }
  return json;
}

}  // namespace conspect
