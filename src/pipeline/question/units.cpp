#include "pipeline/question/units.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/themes.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/task.h"
#include "text/clauses.h"

namespace conspect {

namespace {

Corpus corpus_of_units(const Corpus& whole, std::span<const Source> origins) {
  Corpus own{.name = whole.name, .text_columns = {0}, .readers = whole.readers};
  own.table.add_column(whole.table.columns()[whole.text_columns[0]]);
  for (const std::size_t column : whole.control_columns)
    own.control_columns.push_back(own.table.add_column(whole.table.columns()[column]));
  std::vector<std::optional<std::uint32_t>> first_units(whole.size());
  for (const Source& origin : origins) {
    const std::uint32_t record = origin.field.record;
    std::vector<std::string_view> cells{whole.text(origin)};
    for (const std::size_t column : whole.control_columns) cells.push_back(whole.table.cell(record, column));
    std::optional<std::uint32_t>& first = first_units[whole.respondent(record)];
    first = first.value_or(own.size());
    own.respondents.push_back(*first);
    own.table.add_row(cells);
    own.ids.push_back(whole.ids[record]);
    own.keys.push_back(hash_pair(whole.keys[record], hash_pair(origin.field.column, origin.start)));
    if (!whole.dates.empty()) own.dates.push_back(whole.dates[record]);
    if (!whole.weights.empty()) own.weights.push_back(whole.weights[record]);
  }
  return own;
}

/// Calls `change` for every summary, and for each side's quote as one.
template <typename Change>
void change_summaries(Analysis& analysis, Change change) {
  const auto change_own = [&](auto& holder) {
    change(holder.summary);
    if (holder.writing) change(holder.writing->selection);
  };
  change_own(analysis);
  if (analysis.news) change(analysis.news->summary);
  for (std::vector<Theme>* level : {&analysis.themes, &analysis.areas, &analysis.subthemes}) {
    for (Theme& theme : *level) {
      change_own(theme);
      for (std::optional<Sentence>* side : {&theme.positive, &theme.negative}) {
        Summary alone = *side ? Summary{**side} : Summary();
        change(alone);
        *side = alone.empty() ? std::nullopt : std::optional(alone[0]);
      }
    }
  }
}

/// Of one record's units. Length counts for less than number, as people say in few words what matters to them.
Placement choose_main(std::span<const Placement> units, std::span<const Source> origins) {
  std::map<std::uint32_t, double> votes;
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    if (units[unit].status == Status::placed)
      votes[units[unit].theme] += std::sqrt(origins[unit].end - origins[unit].start);
  }
  const bool is_dismissed =
      std::ranges::all_of(units, [](const Placement& unit) { return unit.status == Status::dismissed; });
  Placement main{is_dismissed ? Status::dismissed : Status::unplaced};
  float best_fit = 0;
  std::pair<double, std::uint32_t> best{0, 0};  // the theme's votes, the unit's length
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    if (units[unit].status != Status::placed) continue;
    const std::pair merit(votes[units[unit].theme], origins[unit].end - origins[unit].start);
    if (merit > best) std::tie(best, main) = std::pair(merit, units[unit]);
  }
  for (const Placement& unit : units) {
    if (unit.status == Status::placed && unit.theme == main.theme) best_fit = std::max(best_fit, unit.fit);
  }
  main.fit = best_fit;
  return main;
}

}  // namespace

Units::Units(std::shared_ptr<const Corpus> whole, std::vector<Source> origins)
    : whole_(std::move(whole)),
      origins_(std::move(origins)),
      own_(std::make_shared<const Corpus>(corpus_of_units(*whole_, origins_))) {}

std::pair<std::uint32_t, std::uint32_t> Units::units_of(std::uint32_t record) const {
  const auto first_from = [&](std::uint32_t least) {
    return std::ranges::lower_bound(origins_, least, {}, [](const Source& origin) { return origin.field.record; }) -
           origins_.begin();
  };
  return {first_from(record), first_from(record + 1)};
}

std::optional<Source> Units::to_unit(const Source& source) const {
  for (auto [unit, end] = units_of(source.field.record); unit < end; ++unit) {
    const Source& origin = origins_[unit];
    if (origin.field == source.field && origin.start <= source.start && source.end <= origin.end)
      return Source{{unit, 0}, source.start - origin.start, source.end - origin.start};
  }
  return std::nullopt;
}

Source Units::to_record(const Source& source) const {
  const Source& origin = origins_[source.field.record];
  return {origin.field, origin.start + source.start, origin.start + source.end};
}

void Units::to_records(Summary& summary) const {
  for (Sentence& sentence : summary) {
    for (Source& source : sentence.sources) source = to_record(source);
    for (std::uint32_t& similar : sentence.similar) similar = origins_[similar].field.record;
    std::set<std::uint32_t> seen;
    std::erase_if(sentence.similar, [&](std::uint32_t record) { return !seen.insert(record).second; });
  }
}

void Units::to_units(Summary& summary) const {
  for (Sentence& sentence : summary) {
    std::vector<Source> sources;
    for (const Source& source : sentence.sources) {
      if (const auto own = to_unit(source)) sources.push_back(*own);
    }
    sentence.sources = std::move(sources);
    std::erase_if(sentence.similar,
                  [&](std::uint32_t record) { return units_of(record).first == units_of(record).second; });
    for (std::uint32_t& similar : sentence.similar) similar = units_of(similar).first;
  }
  std::erase_if(summary, [](const Sentence& sentence) { return sentence.sources.empty(); });
}

Analysis Units::gather(Analysis units, std::vector<Placement> placements) const {
  for (std::uint32_t unit = 0; unit < origins_.size();) {
    const std::uint32_t record = origins_[unit].field.record;
    const std::uint32_t count = units_of(record).second - unit;
    placements[record] = choose_main(std::span(units.placements).subspan(unit, count), origins().subspan(unit, count));
    unit += count;
  }
  change_summaries(units, [&](Summary& summary) { to_records(summary); });
  for (Mention& mention : units.mentions) mention.source = origins_[mention.source.field.record];
  std::set<std::uint32_t> seen;
  for (Alert& alert : units.alerts) alert.source = to_record(alert.source);
  std::erase_if(units.alerts, [&](const Alert& alert) { return !seen.insert(alert.source.field.record).second; });
  // A point has the colour of its record's main theme.
  seen.clear();
  std::erase_if(units.map, [&](const Point& point) {
    const std::uint32_t record = origins_[point.record].field.record;
    const Placement& own = units.placements[point.record];
    return own.status != placements[record].status || own.theme != placements[record].theme ||
           !seen.insert(record).second;
  });
  for (Point& point : units.map) point.record = origins_[point.record].field.record;
  units.corpus = whole_;
  units.placements = std::move(placements);
  count_sizes(units);
  return units;
}

Analysis Units::scatter(Analysis records) const {
  std::vector<Placement> placements;
  placements.reserve(records.mentions.size());
  for (Mention& mention : records.mentions) {
    const float fit = records.placements[mention.source.field.record].fit;
    placements.push_back(mention.theme ? Placement{Status::placed, *mention.theme, fit, mention.subtheme}
                                       : Placement());
    mention.source = {
        {static_cast<std::uint32_t>(placements.size() - 1), 0}, 0, mention.source.end - mention.source.start};
  }
  change_summaries(records, [&](Summary& summary) { to_units(summary); });
  std::erase_if(records.alerts, [&](const Alert& alert) { return !to_unit(alert.source); });
  for (Alert& alert : records.alerts) alert.source = to_unit(alert.source).value_or(Source());
  std::erase_if(records.map,
                [&](const Point& point) { return units_of(point.record).first == units_of(point.record).second; });
  for (Point& point : records.map) {
    auto [unit, end] = units_of(point.record);
    while (unit + 1 < end && placements[unit].theme != records.placements[point.record].theme) ++unit;
    point.record = unit;
  }
  records.corpus = own_;
  records.placements = std::move(placements);
  count_sizes(records);
  return records;
}

std::vector<Source> find_clauses(const Texts& texts, std::uint32_t first, const Monitor& monitor) {
  constexpr std::size_t kBlockRecords = 256;
  const std::size_t count = texts.corpus().size() - first;
  std::vector<std::vector<Source>> blocks((count + kBlockRecords - 1) / kBlockRecords);
  parallel_blocks(count, kBlockRecords, [&](std::size_t begin, std::size_t end) {
    for (auto record = static_cast<std::uint32_t>(first + begin); record < first + end; ++record) {
      check_cancelled(monitor);
      const auto text = texts.text_of(record);
      if (!text) continue;
      const std::string_view whole = texts[*text];
      const std::vector<Span> spans = *text < texts.ordinary() ? split_clauses(whole, texts.languages().of(whole))
                                                               : std::vector{span_of(whole, whole)};
      std::ranges::copy(texts.sources_of(record, spans), std::back_inserter(blocks[begin / kBlockRecords]));
    }
  });
  std::vector<Source> clauses;
  for (const std::vector<Source>& block : blocks) clauses.insert(clauses.end(), block.begin(), block.end());
  return clauses;
}

}  // namespace conspect
