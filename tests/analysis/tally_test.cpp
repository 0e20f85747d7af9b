#include "analysis/tally.h"

#include <gtest/gtest.h>

#include "support/corpus.h"

namespace conspect::test {
namespace {

/// Records 0 and 1 are one person's, of weight 2; record 2 is unplaced, and record 3 blank.
Analysis small_survey() {
  Corpus corpus = corpus_of({"Tasty but dear", "Cold", "Hm", "", "Cheap"});
  corpus.respondents = {0, 0, 2, 3, 4};
  corpus.weights = {2, 2, 1, 9, 0.5};
  return {.corpus = std::make_shared<const Corpus>(std::move(corpus)),
          .themes = {{.id = "t1", .parent = "a1"}, {.id = "t2", .parent = "a1"}},
          .areas = {{.id = "a1", .level = Level::area}},
          .placements = {{Status::placed, 0}, {Status::placed, 0}, {}, {Status::blank}, {Status::placed, 1}},
          .mentions = {{{{0, 0}, 0, 5}, 0, {}, Tone::positive},
                       {{{0, 0}, 10, 14}, 1, {}, Tone::negative},
                       {{{1, 0}, 0, 4}, 0, {}, Tone::negative},
                       {{{2, 0}, 0, 2}, {}, {}, Tone::unclear},
                       {{{4, 0}, 0, 5}, 1, {}, Tone::positive}}};
}

TEST(Tally, CountsAPersonOnceForEachThemeAndArea) {
  const Tally counted = tally(small_survey());
  EXPECT_EQ(counted.base, (Count{3, 3.5}));
  EXPECT_EQ(counted.none, (Count{1, 1}));
  EXPECT_EQ(counted.reaches[0], (Reach{.mention = {1, 2}, .main = {1, 2}, .mixed = 1}));
  EXPECT_EQ(counted.reaches[1], (Reach{.mention = {2, 2.5}, .main = {1, 0.5}, .positive = 1, .negative = 1}));
  EXPECT_EQ(counted.reaches[2], (Reach{.mention = {2, 2.5}, .main = {2, 2.5}, .positive = 1, .mixed = 1}));
}

TEST(Tally, CountsAPersonInEachGroupThatTheyWroteIn) {
  const std::vector<std::optional<std::uint32_t>> group_of{0, 1, std::nullopt, 1, 1};
  const std::vector<Tally> groups = tally_groups(small_survey(), group_of, 2);
  EXPECT_EQ(groups[0].base, (Count{1, 2}));
  EXPECT_EQ(groups[1].base, (Count{2, 2.5}));
  EXPECT_EQ(groups[0].reaches[0].positive, 1);
  EXPECT_EQ(groups[1].reaches[0].negative, 1);
}

TEST(Tally, AThemeOnWhichMostTakeNoSideIsNotDivided) {
  EXPECT_TRUE((Reach{.positive = 10, .negative = 8, .mixed = 2, .unclear = 20}.is_divided()));
  EXPECT_FALSE((Reach{.positive = 10, .negative = 8, .mixed = 2, .unclear = 21}.is_divided()));
}

}  // namespace
}  // namespace conspect::test
