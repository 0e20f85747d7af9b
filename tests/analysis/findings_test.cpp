#include "report/findings.h"

#include <gmock/gmock.h>

#include <cmath>

#include "analysis/labels.h"
#include "base/random.h"
#include "input/numbers.h"

namespace conspect::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::int64_t kDay = 86'400;
constexpr std::int64_t kStartOf2024 = 19'723 * kDay;
constexpr std::size_t kThemes = 8;

struct Response {
  std::size_t theme = 0;
  /// Days into 2024.
  std::size_t day = 0;
  std::string value = "a";
  double weight = 1;
  std::optional<std::uint32_t> person;
};

Study study_of_responses(const std::vector<Response>& answers, const std::string& column = "kind",
                         bool is_score = false) {
  Corpus corpus{.text_columns = {0}, .date_column = 0, .compare_columns = {1}};
  corpus.table.add_column("text");
  corpus.table.add_column(column);
  if (is_score) corpus.score_columns = {1};
  Analysis analysis{.themes = std::vector<Theme>(kThemes)};
  for (const Response& answer : answers) {
    corpus.table.add_row(std::vector<std::string_view>{"", answer.value});
    corpus.dates.emplace_back(kStartOf2024 + static_cast<std::int64_t>(answer.day) * kDay);
    corpus.weights.push_back(answer.weight);
    if (answer.person) corpus.respondents.push_back(*answer.person);
    analysis.placements.push_back({Status::placed, static_cast<std::uint32_t>(answer.theme)});
  }
  corpus.compare_numbers = {read_numbers(corpus.table, 1, DecimalMark::point, {})};
  analysis.corpus = std::make_shared<const Corpus>(std::move(corpus));
  return {analysis.corpus, {analysis}};
}

/// Answers over 2024, of which theme 0 has the share that `share_on` gives for the day.
template <typename Share>
std::vector<Response> with_share(std::size_t count, Share share_on, std::uint64_t seed = 1) {
  Random random(seed);
  std::vector<Response> answers;
  while (answers.size() < count) {
    const std::size_t day = random.below(366);
    answers.push_back({random.uniform() < share_on(day) ? 0 : 1 + random.below(kThemes - 1), day});
  }
  return answers;
}

Timeline timeline_of(const std::vector<Response>& answers) {
  const Study study = study_of_responses(answers);
  return Findings(study, study.questions[0]).timeline().value_or(Timeline{});
}

std::string_view movement_of_first_theme(const std::vector<Response>& answers) {
  for (const Trend& trend : timeline_of(answers).trends) {
    if (trend.theme == 0) return name_of(trend);
  }
  return "none";
}

Comparison comparison_of(const std::vector<Response>& answers, const std::string& column = "kind",
                         bool is_score = false) {
  const Study study = study_of_responses(answers, column, is_score);
  return Findings(study, study.questions[0]).comparisons()[0];
}

Groups groups_of(const std::vector<std::string>& values, const std::string& column = "x", bool is_score = false) {
  std::vector<Response> answers;
  answers.reserve(values.size());
  for (const std::string& value : values) answers.push_back({.value = value});
  return comparison_of(answers, column, is_score).groups;
}

TEST(Trends, PlantedMovementsAreFoundAndNamed) {
  EXPECT_EQ(movement_of_first_theme(with_share(1500, [](double day) { return 0.05 + day / 2500; })), "rising");
  EXPECT_EQ(movement_of_first_theme(with_share(1500, [](double day) { return 0.2 - day / 2500; })), "falling");
  EXPECT_EQ(movement_of_first_theme(with_share(1500, [](double day) { return day < 244 ? 0 : 0.1; })), "new");
  for (const double start : {31, 182}) {
    for (const double usual : {0.0, 0.05}) {
      const auto share = [&](double day) { return day >= start && day < start + 29 ? 0.4 : usual; };
      EXPECT_EQ(movement_of_first_theme(with_share(1500, share)), "spike") << start << " " << usual;
    }
  }
}

TEST(Trends, TheStatisticIsCochranAndArmitages) {
  std::vector<Response> answers;
  GroupOf group_of;
  for (const auto& [group, hits, size] : {std::tuple(0, 10, 100), {1, 30, 200}, {2, 30, 150}}) {
    for (int index = 0; index < size; ++index) {
      answers.push_back({index < hits ? 0U : 1U});
      group_of.emplace_back(group);
    }
  }
  const Analysis analysis = study_of_responses(answers).questions[0];
  const Panel panel(analysis, code_records(analysis), group_of, 3);
  const Panel::Slope slope = panel.slope(0, panel.contrast({0, 1, 2}));
  // From statsmodels' test_ordinal_association, whose variance is over n - 1.
  EXPECT_NEAR(slope.value / slope.error, 2.154510917408656 * std::sqrt(450.0 / 449), 1e-9);
}

/// Volume grows tenfold. One theme is rare; and with `is_survey` it is that of a few heavy or tireless writers.
std::vector<Response> unchanging(std::uint64_t seed, bool is_survey) {
  Random random(seed);
  std::vector<Response> answers;
  for (std::uint32_t person = 0; answers.size() < 600; ++person) {
    const bool is_rare = random.uniform() < 0.03;
    Response answer{is_rare ? 0 : 1 + random.below(kThemes - 1), 0, std::string(1, "abcd"[random.below(4)])};
    const auto day = static_cast<std::size_t>(300 * std::log10(1 + 9 * random.uniform()));
    if (is_survey) answer.weight = is_rare ? 8 : 0.5 + random.uniform();
    if (is_survey) answer.person = person;
    for (std::size_t repeat = 0; repeat < (is_survey && answer.theme == 1 ? 6 : 1); ++repeat) {
      answer.day = day + random.below(66);
      answers.push_back(answer);
    }
  }
  return answers;
}

TEST(Findings, ChanceIsSeldomAFinding) {
  for (const bool is_survey : {false, true}) {
    std::size_t trends = 0;
    std::size_t differences = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
      const Study study = study_of_responses(unchanging(seed, is_survey));
      const Findings findings(study, study.questions[0]);
      trends += findings.timeline().value_or(Timeline{}).trends.empty() ? 0 : 1;
      differences += findings.comparisons()[0].differences.empty() ? 0 : 1;
    }
    EXPECT_LE(trends, 5U) << is_survey;
    EXPECT_LE(differences, 5U) << is_survey;
  }
}

TEST(Trends, OnePersonWritingOftenIsNoSpike) {
  std::vector<Response> answers = with_share(600, [](double) { return 0.05; });
  answers.insert(answers.end(), 40, {0, 100});
  EXPECT_EQ(movement_of_first_theme(answers), "spike");
  for (std::uint32_t index = 0; index < answers.size(); ++index) answers[index].person = std::min(index, 600U);
  EXPECT_EQ(movement_of_first_theme(answers), "none");
}

TEST(Trends, AChangeThatVanishesWithinGroupsIsOneOfMix) {
  Random random(3);
  std::vector<Response> answers = with_share(3000, [](double) { return 0; });
  for (Response& answer : answers) {
    answer.value = random.uniform() < (answer.day < 183 ? 0.5 : 0.07) ? "gems" : random.below(2) == 0 ? "b" : "c";
    if (answer.value == "gems" && random.uniform() < 0.3) answer.theme = 0;
  }
  const Study study = study_of_responses(answers);
  const Findings findings(study, study.questions[0]);
  const std::vector<Trend> trends = findings.timeline().value_or(Timeline{}).trends;
  const auto first = std::ranges::find(trends, 0U, &Trend::theme);
  ASSERT_NE(first, trends.end());
  EXPECT_EQ(name_of(*first), "change of mix");
  EXPECT_THAT(findings.describe(*first), HasSubstr("“gems” went from"));
}

TEST(Trends, ARealTrendSurvivesAnUnrelatedColumnAndOneThatFollowsTime) {
  std::vector<Response> answers = with_share(1500, [](double day) { return 0.05 + day / 2500; });
  for (std::size_t index = 0; index < answers.size(); ++index) answers[index].value = index % 2 == 0 ? "a" : "b";
  EXPECT_EQ(movement_of_first_theme(answers), "rising");
  for (Response& answer : answers) answer.value = std::to_string(answer.day / 70) + ".0.1";
  EXPECT_EQ(movement_of_first_theme(answers), "rising");
}

TEST(Periods, FollowTheCalendarAndMarkWhatIsPartialOrFar) {
  std::vector<Response> answers;
  for (std::size_t day = 20; day < 213; ++day) answers.push_back({0, day});  // 21 January to 31 July
  const Periods periods = timeline_of(answers).periods;
  ASSERT_EQ(periods.all.size(), 7U);
  EXPECT_EQ(periods.all[1].label, "Feb 2024");
  EXPECT_EQ(periods.all[1].start, "2024-02-01");
  EXPECT_TRUE(periods.all.front().is_partial);
  EXPECT_FALSE(periods.all.back().is_partial);
  EXPECT_EQ(timeline_of(answers).table.bases[1].raw, 29U);
  answers.push_back({0, 30'000});
  EXPECT_EQ(timeline_of(answers).periods.all.back().label, "After Jul 2024");

  answers.resize(20);  // 21 January, a Sunday, to 9 February
  const Periods weeks = timeline_of(answers).periods;
  EXPECT_EQ(weeks.unit, "week");
  EXPECT_EQ(weeks.all[0].label, "15 Jan 2024");
  EXPECT_TRUE(weeks.all.back().is_partial);
  EXPECT_EQ(timeline_of({{0, 5}}).periods.all.size(), 1U);
}

TEST(Groups, TellScoresFromLabels) {
  EXPECT_TRUE(groups_of({"1", "2", "5", "4.5"}).is_score);
  EXPECT_FALSE(groups_of({"1", "2", "5"}, "appVersion").is_score);
  EXPECT_FALSE(groups_of({"2021", "2022", "2023"}).is_score);
  EXPECT_FALSE(groups_of({"02134", "10001", "94110"}).is_score);
  EXPECT_TRUE(groups_of({"1", "2", "5"}, "version", true).is_score);
  const Groups versions = groups_of({"1.10", "1.1", "1.9", "2.0", ""});
  EXPECT_FALSE(versions.is_score);
  EXPECT_THAT(versions.labels, ElementsAre("1.1", "1.9", "1.10", "2.0"));
  EXPECT_EQ(versions.blank, 1U);
}

TEST(Groups, BinAScoreWithManyValuesAndNameWhatIsLeftOut) {
  std::vector<std::string> values{"lots"};
  for (int number = 1; number <= 100; ++number) values.push_back(std::to_string(number));
  const Groups ranges = groups_of(values);
  EXPECT_THAT(ranges.labels, ElementsAre("1 to 20", "21 to 40", "41 to 60", "61 to 80", "81 to 100"));
  EXPECT_THAT(ranges.left_out, ElementsAre("lots"));
  const Groups labels = groups_of(values, "store id");
  EXPECT_EQ(labels.labels.size(), 50U);
  EXPECT_EQ(labels.rare, 51U);
}

TEST(Comparisons, FindWhatPullsAScoreDown) {
  std::vector<Response> answers;
  for (std::size_t index = 0; index < 160; ++index)
    answers.push_back({index % kThemes, 0, std::to_string((index % kThemes == 0 ? 1 : 4) + index / kThemes % 2)});
  const Comparison comparison = comparison_of(answers);
  EXPECT_THAT(comparison.pulling(true), ElementsAre(0));
  EXPECT_THAT(comparison.pulling(false), IsEmpty());
  // Twenty scores, half 1 and half 2: 1.5 ± 2.093 × 0.513 / √20. The others' mean is 4.5.
  EXPECT_EQ(Findings::describe(comparison.means[0]), "1.50 (1.26 to 1.74)");
  EXPECT_NEAR(comparison.means[0].pull, -3.0 / 8, 1e-12);
  for (std::uint32_t index = 0; index < answers.size(); ++index)
    answers[index].person = index % kThemes == 0 ? 0 : index;
  EXPECT_THAT(comparison_of(answers).pulling(true), IsEmpty());
}

TEST(Comparisons, FindWhatAGroupHasMoreOf) {
  std::vector<Response> answers = with_share(900, [](double) { return 0.1; });
  for (std::size_t index = 0; index < answers.size(); ++index) {
    answers[index].value = std::string(1, "abc"[index % 3]);
    if (index % 15 == 2) answers[index].theme = 0;
  }
  const Comparison comparison = comparison_of(answers);
  ASSERT_FALSE(comparison.differences.empty());
  EXPECT_EQ(comparison.differences[0].theme, 0U);
  EXPECT_EQ(comparison.groups.labels[comparison.differences[0].group], "c");
  EXPECT_TRUE(comparison.differences[0].is_more);
}

}  // namespace
}  // namespace conspect::test
