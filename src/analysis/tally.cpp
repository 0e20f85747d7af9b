#include "analysis/tally.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/census.h"
#include "analysis/themes.h"
#include "base/corpus.h"

namespace conspect {

namespace {

/// Joins the codings of one theme, from `first` on.
void join_by_theme(std::vector<Coding>& codings, std::size_t first) {
  std::sort(codings.begin() + static_cast<std::ptrdiff_t>(first), codings.end(),
            [](const Coding& a, const Coding& b) { return a.theme < b.theme; });
  std::size_t end = first;
  for (std::size_t index = first; index < codings.size(); ++index) {
    const Coding next = codings[index];
    if (end == first || codings[end - 1].theme != next.theme) codings[end++] = next;
    Coding& joined = codings[end - 1];
    joined.is_main = joined.is_main || next.is_main;
    joined.has_positive = joined.has_positive || next.has_positive;
    joined.has_negative = joined.has_negative || next.has_negative;
  }
  codings.resize(end);
}

void add(Count& count, double weight) {
  ++count.raw;
  count.weighted += weight;
}

void add_respondent(std::span<const Coding> codings, double weight, Tally& tally) {
  add(tally.base, weight);
  if (codings.empty()) add(tally.none, weight);
  for (const Coding& coding : codings) {
    Reach& reach = tally.reaches[coding.theme];
    add(reach.mention, weight);
    if (coding.is_main) add(reach.main, weight);
    if (coding.has_positive) {
      ++(coding.has_negative ? reach.mixed : reach.positive);
    } else {
      ++(coding.has_negative ? reach.negative : reach.unclear);
    }
  }
}

void add_stratum(const Stratum& stratum, Tally& tally) {
  tally.base = unweighted(tally.base.raw + stratum.answers);
  tally.none = unweighted(tally.none.raw + stratum.none);
  for (const auto& [theme, own] : stratum.reaches) {
    Reach& sum = tally.reaches[theme];
    sum = {unweighted(sum.mention.raw + own.mention.raw),
           unweighted(sum.main.raw + own.main.raw),
           sum.positive + own.positive,
           sum.negative + own.negative,
           sum.mixed + own.mixed,
           sum.unclear + own.unclear};
  }
}

Counts count_all(std::span<const Analysis> questions) {
  if (questions.size() == 1 && questions[0].census) return questions[0].census->counts;
  std::map<Status, std::size_t> by_status;
  for (const Analysis& analysis : questions) {
    for (const Placement& placement : analysis.placements) ++by_status[placement.status];
  }
  return count_statuses(by_status);
}

}  // namespace

Counts count_statuses(const std::map<Status, std::size_t>& statuses) {
  Counts counts;
  for (const auto& [status, records] : statuses) {
    counts.total += records;
    (status == Status::placed     ? counts.placed
     : status == Status::unplaced ? counts.unplaced
                                  : counts.set_aside) += records;
    if (status > Status::unplaced) counts.reasons.emplace_back(status, records);
  }
  return counts;
}

Counts count_records(const Analysis& analysis) {
  return count_all({&analysis, 1});
}

Counts count_records(const Study& study) {
  return count_all(study.questions);
}

bool Reach::is_divided() const {
  constexpr std::size_t kFewest = 3;
  const std::size_t lesser = std::min(positive, negative) + mixed;
  return lesser >= kFewest && 4 * lesser >= positive + negative + 2 * mixed && unclear <= positive + negative + mixed;
}

std::vector<Coding> code_records(const Analysis& analysis) {
  const auto first_subtheme = static_cast<std::uint32_t>(analysis.themes.size() + analysis.areas.size());
  const std::vector<std::optional<std::uint32_t>> area_of = areas_of_themes(analysis);
  std::vector<Coding> codings;
  const auto code = [&](Coding coding, std::optional<std::uint32_t> subtheme) {
    const auto part = subtheme ? std::optional(first_subtheme + *subtheme) : std::nullopt;
    for (const auto theme : {std::optional(coding.theme), area_of[coding.theme], part}) {
      if (theme) codings.emplace_back(coding).theme = *theme;
    }
  };
  auto mention = analysis.mentions.begin();
  for (std::uint32_t record = 0; record < analysis.placements.size(); ++record) {
    const std::size_t first = codings.size();
    const Placement& placement = analysis.placements[record];
    if (placement.status == Status::placed) code({record, placement.theme, true}, placement.subtheme);
    for (; mention != analysis.mentions.end() && mention->source.field.record == record; ++mention) {
      if (const auto theme = mention->theme)
        code({record, *theme, false, mention->tone == Tone::positive, mention->tone == Tone::negative},
             mention->subtheme);
    }
    join_by_theme(codings, first);
  }
  return codings;
}

Tally tally(const Analysis& analysis) {
  return std::move(
      tally_groups(analysis, std::vector<std::optional<std::uint32_t>>(analysis.placements.size(), 0), 1)[0]);
}

std::vector<Tally> tally_groups(const Analysis& analysis, std::span<const std::optional<std::uint32_t>> group_of,
                                std::size_t groups) {
  std::vector<Tally> tallies(groups, {.reaches = std::vector<Reach>(all_levels(analysis).size())});
  if (const Census* census = analysis.census.get()) {
    for (std::size_t index = 0; index < census->strata.size(); ++index) {
      if (const auto group = group_of[census->first_record + index])
        add_stratum(census->strata[index], tallies[*group]);
    }
    return tallies;
  }
  const Corpus& corpus = *analysis.corpus;
  const std::vector<Coding> codings = code_records(analysis);
  std::vector<std::size_t> starts(corpus.size() + 1);
  for (const Coding& coding : codings) ++starts[coding.record + 1];
  std::vector<std::tuple<std::uint32_t, std::size_t, std::uint32_t>> order;  // group, respondent, record
  for (std::uint32_t record = 0; record < corpus.size(); ++record) {
    starts[record + 1] += starts[record];
    const auto group = group_of[record];
    if (group && analysis.placements[record].status <= Status::unplaced)
      order.emplace_back(*group, corpus.respondent(record), record);
  }
  if (!corpus.respondents.empty()) std::ranges::sort(order);

  std::vector<Coding> own;
  for (std::size_t index = 0; index < order.size(); ++index) {
    const auto [group, respondent, record] = order[index];
    std::ranges::copy(std::span(codings).subspan(starts[record], starts[record + 1] - starts[record]),
                      std::back_inserter(own));
    if (index + 1 < order.size() && get<0>(order[index + 1]) == group && get<1>(order[index + 1]) == respondent)
      continue;
    join_by_theme(own, 0);
    add_respondent(own, corpus.weight(record), tallies[group]);
    own.clear();
  }
  return tallies;
}

std::size_t index_of(const Theme& theme, const Analysis& analysis) {
  if (theme.level == Level::theme) return &theme - analysis.themes.data();
  if (theme.level == Level::area) return analysis.themes.size() + (&theme - analysis.areas.data());
  return analysis.themes.size() + analysis.areas.size() + (&theme - analysis.subthemes.data());
}

}  // namespace conspect
