#include <gmock/gmock.h>

#include "base/indices.h"
#include "conspect/run.h"
#include "embed/lexical_encoder.h"
#include "pipeline/mentions/coding.h"
#include "pipeline/question/question_run.h"
#include "store/values.h"
#include "support/corpus.h"
#include "themes/centres.h"
#include "themes/neutral_names.h"
#include "themes/second_themes.h"
#include "themes/tone.h"

namespace conspect::test {
namespace {

using testing::ElementsAre;

TEST(Tones, TheRestOfATextDecidesOnlyAFaintClause) {
  const auto judge = [](const std::vector<ClauseTone>& clauses) { return judge_tones({}, clauses); };
  EXPECT_THAT(judge({{0}}), ElementsAre(Tone::unclear));
  EXPECT_THAT(judge({{-2}, {0}}), ElementsAre(Tone::negative, Tone::negative));
  EXPECT_THAT(judge({{2}, {2}, {-1}}), ElementsAre(Tone::positive, Tone::positive, Tone::negative));
  EXPECT_THAT(judge({{2}, {-0.5F}}), ElementsAre(Tone::positive, Tone::unclear));
  EXPECT_THAT(judge({{2}, {-0.5F, true}}), ElementsAre(Tone::positive, Tone::negative));
}

TEST(Tones, AmongFactsItTakesMore) {
  const std::vector<ClauseTone> clauses{{0.8F}, {-2}};
  EXPECT_THAT(judge_tones({.subjectivity = 0}, clauses), ElementsAre(Tone::unclear, Tone::negative));
}

TEST(Tones, ShouldIsAComplaintExceptInADebate) {
  EXPECT_LT(score_tone({}, {.proposal = 1}, {}), 0);
  EXPECT_GT(score_tone({.is_debate = true}, {.proposal = 1}, {}), 0);
  EXPECT_LT(score_tone({.is_debate = true}, {.proposal = -1}, {}), 0);
  EXPECT_GT(score_tone({.is_debate = true}, {.feeling = -1, .proposal = 1}, {}), 0);
}

bool upholds(std::initializer_list<std::size_t> positions, std::size_t clauses, float fit, std::size_t words = 5) {
  Claims claims;
  for (const std::size_t position : positions) claims.add(position, fit, words);
  return claims.are_upheld(clauses, {.typical_fit = 0.5F});
}

TEST(SecondThemes, AStraySentenceOfALongTextIsNotEnough) {
  EXPECT_TRUE(upholds({1}, 2, 0.31F));
  EXPECT_FALSE(upholds({1}, 30, 0.4F));
  EXPECT_TRUE(upholds({0, 3, 6, 9, 12, 15, 18, 21, 24, 27}, 30, 0.4F));
}

TEST(SecondThemes, ALooseFitCountsOnlyForALargePartOfAShortText) {
  const SecondTheme loose{.fit = 0.27F, .is_placed = true};
  const SecondThemeModel model{.typical_fit = 0.5F};
  EXPECT_TRUE(is_claim(loose, 8, 2, model));
  EXPECT_FALSE(is_claim(loose, 1, 2, model));
  EXPECT_FALSE(is_claim(loose, 8, 10, model));
}

TEST(SecondThemes, APassageOrOneSureSentenceIsEnoughInAnyText) {
  EXPECT_FALSE(upholds({100, 300, 599}, 600, 0.45F));
  EXPECT_TRUE(upholds({597, 598, 599}, 600, 0.45F));
  EXPECT_TRUE(upholds({599}, 600, 0.6F));
  EXPECT_FALSE(upholds({599}, 600, 0.6F, /*words=*/1));
}

/// Every text has the first axis, and its subject's; a text of the last group has an axis of its own instead.
std::optional<std::size_t> catch_all_among(std::size_t subjects, std::size_t odd_texts) {
  constexpr std::size_t kEach = 20;
  Matrix vectors(subjects * kEach + odd_texts, 1 + subjects + odd_texts);
  std::vector<std::vector<Member>> groups(subjects + (odd_texts > 0 ? 1 : 0));
  for (std::uint32_t text = 0; text < vectors.rows(); ++text) {
    const std::size_t group = std::min<std::size_t>(text / kEach, subjects);
    vectors.row(text)[0] = group < subjects ? 0.6F : 0.28F;
    vectors.row(text)[1 + (group < subjects ? group : subjects + text - subjects * kEach)] =
        group < subjects ? 0.8F : 0.96F;
    groups[group].push_back({.text = text});
  }
  VectorFile file(vectors.rows(), vectors.columns());
  file.write(0, vectors.view());
  return find_catch_all(groups, file);
}

TEST(SecondThemes, TheCatchAllIsTheGroupWithLessInCommonThanTheWhole) {
  EXPECT_EQ(catch_all_among(4, 20), 4);
  EXPECT_EQ(catch_all_among(4, 0), std::nullopt);
}

TEST(SecondThemes, NeitherACatchAllNorASharedAbsenceGivesOne) {
  SecondThemeModel model{.typical_fit = 0.8F, .mean = {0.6F, 0, 0, 0}, .centroids = Matrix(2, 4)};
  model.centroids.row(0)[1] = 1;
  model.centroids.row(1)[0] = -0.96F;
  model.centroids.row(1)[2] = 0.28F;
  const std::vector<float> on_subject{0.6F, 0.8F, 0, 0};
  // Less the mean, this has a cosine of 0.49 to the second centroid, though it shares no axis with it.
  const std::vector<float> on_nothing{0, 0, 0, 1};
  EXPECT_TRUE(find_second_theme({}, model, on_subject, {}));
  EXPECT_FALSE(find_second_theme({}, model, on_nothing, {}));
  model.catch_all_rows = {0};
  EXPECT_FALSE(find_second_theme({}, model, on_subject, {}));
}

TEST(NeutralNames, KeepTheSubjectAndDropTheSide) {
  const Languages languages(std::vector<LanguageUse>{{"en"}});
  const std::vector<std::string> keywords{"rude", "reception desk"};
  const auto first = [&](std::string_view name) { return neutral_names(name, keywords, languages).at(0); };
  EXPECT_EQ(first("Friendly staff"), "Staff");
  EXPECT_EQ(first("Medical marijuana should be legal"), "Medical marijuana");
  EXPECT_EQ(first("Great food and noisy rooms"), "Food and rooms");
  EXPECT_EQ(first("Not helpful"), "Reception desk");
  for (const char* name : {"Waiting time", "Customer support", "Parking"})
    EXPECT_FALSE(takes_a_side(name, languages)) << name;
}

/// A run with the lexical encoder, and what it takes to code its records again.
class Recoding : public testing::Test {
 protected:
  static std::vector<std::string> remarks() {
    std::vector<std::string> texts;
    for (const std::string day : {"Monday", "Tuesday", "Friday", "Sunday", "arrival", "departure"}) {
      for (const char* remark :
           {"The soup and bread tasted delicious on ", "The soup and bread tasted awful on ",
            "Parking spaces in the garage were expensive on ", "Parking spaces in the garage were terrible on "})
        texts.push_back(remark + day);
    }
    texts.insert(texts.end(), {"n/a", "The soup and bread tasted lovely, but parking spaces in the garage were awful.",
                               "A guard assaulted a guest in the parking garage last night."});
    return texts;
  }

  static Outcome analyse(const std::shared_ptr<const Corpus>& corpus) {
    Options options = lexical_options();
    options.themes = 2;
    return analyse_question({.columns = {corpus->text_columns[0]}}, corpus, options, nullptr, {}, {});
  }

  std::shared_ptr<const Corpus> corpus_ = std::make_shared<const Corpus>(corpus_of(remarks()));
  Outcome outcome_ = analyse(corpus_);
  Analysis& analysis_ = outcome_.analysis;
  Fitted fitted_ = read_fitted(fitted_to_cbor(outcome_.fitted));
  Texts texts_{*analysis_.corpus};
  Encoders encoders_{std::make_shared<LexicalEncoder>(texts_.all(), texts_.languages(), Monitor()), nullptr};
  VectorFile vectors_ = encode_to_file(*encoders_.quick, texts_.all(), {});
  Material material_{texts_, encoders_, &vectors_};

  std::vector<Mention> mentions_of(std::uint32_t record) const {
    std::vector<Mention> own = analysis_.mentions;
    std::erase_if(own, [&](const Mention& mention) { return mention.source.field.record != record; });
    return own;
  }
};

TEST_F(Recoding, AStoredModelCodesAnyBatchAlike) {
  const Analysis before = analysis_;
  ASSERT_EQ(before.alerts.size(), 1);
  for (const std::uint32_t first : {0, 7, 25, 26, 27}) {
    find_mentions(material_, encoders_, fitted_, first, analysis_);
    EXPECT_EQ(analysis_.mentions, before.mentions) << first;
    EXPECT_EQ(analysis_.alerts, before.alerts) << first;
  }
}

TEST_F(Recoding, ADismissedThemeTakesNoClause) {
  const std::vector<Mention> both = mentions_of(25);
  ASSERT_EQ(both.size(), 2);
  ASSERT_NE(both[0].theme, both[1].theme);
  const std::uint32_t main = analysis_.placements[25].theme;
  std::ranges::replace(fitted_.theme_of_row, analysis_.themes[1 - main].id, std::string(kDismissed));
  analysis_.placements[26].status = Status::dismissed;
  find_mentions(material_, encoders_, fitted_, 25, analysis_);
  for (const Mention& mention : mentions_of(25)) EXPECT_EQ(mention.theme, main);
  EXPECT_TRUE(mentions_of(26).empty() && analysis_.alerts.empty());
}

TEST_F(Recoding, WithTheUnitSentenceARecordIsOneMention) {
  analysis_.method.unit = Unit::sentence;
  find_mentions(material_, encoders_, fitted_, 0, analysis_);
  ASSERT_EQ(mentions_of(25).size(), 1);
  EXPECT_EQ(mentions_of(25)[0].theme, analysis_.placements[25].theme);
}

TEST_F(Recoding, AHiddenQuoteGivesWayAndASideThatIsNotThereHasNone) {
  const Theme& food = analysis_.themes[analysis_.placements[0].theme];
  const Theme& parking = analysis_.themes[analysis_.placements[2].theme];
  ASSERT_TRUE(food.positive && food.negative && parking.negative);
  EXPECT_FALSE(parking.positive);
  const Sentence first = food.negative.value_or(Sentence());
  fitted_.hidden = first.sources;
  quote_sides(material_, fitted_, indices(2), analysis_);
  const Sentence second = food.negative.value_or(Sentence());
  EXPECT_NE(second.text, first.text);
  EXPECT_THAT(second.text, testing::HasSubstr("awful"));
}

TEST_F(Recoding, OnlyADividedThemeThatTheUserDidNotNameIsRenamed) {
  Theme& food = analysis_.themes[analysis_.placements[0].theme];
  Theme& parking = analysis_.themes[analysis_.placements[2].theme];
  analysis_.areas = {{.id = "a1", .level = Level::area, .name = "Delicious soup & Awful parking"}};
  food.name = "Delicious soup";
  parking.name = "Awful parking";
  food.parent = parking.parent = "a1";
  name_neutrally(texts_, analysis_);
  EXPECT_EQ(food.name, "Soup");
  EXPECT_EQ(parking.name, "Awful parking");
  EXPECT_EQ(analysis_.areas[0].name, "Soup & Parking");
  food.name = "Delicious soup";
  food.is_given = true;
  name_neutrally(texts_, analysis_);
  EXPECT_EQ(food.name, "Delicious soup");
}

TEST_F(Recoding, AWordThatAnotherNameNarrowsIsMarkedAsGeneral) {
  Theme& wide = analysis_.themes[0];
  Theme& other = analysis_.themes[1];
  const auto named_beside = [&](const char* name) {
    wide.name = "Hotels";
    other.name = name;
    mark_general_names(texts_.languages(), analysis_);
    return wide.name;
  };
  EXPECT_EQ(named_beside("Hotel parking"), "Hotels in general");
  EXPECT_EQ(named_beside("Garage parking"), "Hotels");
  EXPECT_EQ(named_beside("Hotels in general"), "Hotels");
  wide.is_given = true;
  EXPECT_EQ(named_beside("Hotel parking"), "Hotels");
}

}  // namespace
}  // namespace conspect::test
