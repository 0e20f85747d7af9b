#include "metrics/rouge.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/random.h"
#include "conspect/error.h"
#include "metrics/porter.h"
#include "support/files.h"

namespace conspect::test {
namespace {

using Words = std::vector<std::string>;
enum Measure { kOne, kTwo, kThree, kFour, kSubsequence, kSkip };

RougeScores scored(const SummaryLines& summary, const std::vector<SummaryLines>& references) {
  return rouge(summary, references, RougeWords({}));
}

std::string random_words(Random& random) {
  std::string text;
  for (std::size_t words = 4 + random.below(12); words > 0; --words) text += std::to_string(random.below(6)) + " ";
  return text;
}

TEST(Porter, FollowsEachStep) {
  const std::vector<std::pair<std::string, std::string>> stems{
      {"glasses", "glass"},    {"cities", "citi"},         {"freed", "freed"},      {"agreed", "agre"},
      {"stopping", "stop"},    {"calling", "call"},        {"hoping", "hope"},      {"bring", "bring"},
      {"rated", "rate"},       {"lazy", "lazi"},           {"dry", "dry"},          {"operational", "oper"},
      {"possibly", "possibl"}, {"kindness", "kind"},       {"election", "elect"},   {"opinion", "opinion"},
      {"patrolled", "patrol"}, {"governmental", "govern"}, {"agreement", "agreem"}, {"ies", "i"}};
  for (const auto& [word, stem] : stems) EXPECT_EQ(porter_stem(word), stem);
}

TEST(RougeWords, AreRunsOfLettersAndDigitsInAnyScript) {
  const RougeWords words({});
  EXPECT_EQ(words.split("U.S. didn't pay $1,500 -- half-way"),
            (Words{"u", "s", "didn", "t", "pay", "1", "500", "half", "way"}));
  EXPECT_EQ(words.split("Café ПРИВЕТ, שלום! مرحبا हिन्दी"), (Words{"café", "привет", "שלום", "مرحبا", "हिन्दी"}));
  EXPECT_EQ(words.split("我们喜欢音乐。"), (Words{"我们", "喜欢", "音乐"}));
}

TEST(RougeWords, TakeIrregularFormsBeforeStemsAndLeaveShortWords) {
  const ScratchFolder folder;
  EXPECT_THROW(RougeWords({.wordnet = folder.path()}), InputError);
  for (const char* name : {"adj.exc", "adv.exc", "verb.exc"}) folder.write(name, "");
  folder.write("noun.exc", "geese goose\nmen man\n");
  EXPECT_EQ(RougeWords({.wordnet = folder.path()}).split("geese men cats its"), (Words{"goose", "men", "cat", "its"}));
}

TEST(Rouge, ClipsRepeatsAndPoolsReferences) {
  const RougeScores scores = scored({"a a a b"}, {{"a b"}, {"a a c d e f"}});
  EXPECT_DOUBLE_EQ(scores[kOne].recall, 4.0 / 8);
  EXPECT_DOUBLE_EQ(scores[kOne].precision, 4.0 / 8);
  EXPECT_DOUBLE_EQ(scores[kTwo].recall, 2.0 / 6);
  EXPECT_EQ(scores[kThree].f1, 0);
}

TEST(Rouge, UnitesTheSubsequencesOfSentences) {
  const Overlap overlap = scored({"a b x y z", "a c z v e"}, {{"a b c d e"}})[kSubsequence];
  EXPECT_DOUBLE_EQ(overlap.recall, 4.0 / 5);
  EXPECT_DOUBLE_EQ(overlap.precision, 4.0 / 10);
}

TEST(Rouge, SkipsUpToFourWords) {
  // The reference has the pair "a b" and the word "a".
  EXPECT_DOUBLE_EQ(scored({"a 1 2 3 4 b"}, {{"a b"}})[kSkip].recall, 1);
  EXPECT_DOUBLE_EQ(scored({"a 1 2 3 4 5 b"}, {{"a b"}})[kSkip].recall, 0.5);
}

TEST(Rouge, OfNoWordsIsZero) {
  for (const RougeScores& scores : {scored({}, {{"a b"}}), scored({"a b"}, {{"..."}})}) {
    for (const Overlap& overlap : scores) EXPECT_EQ(overlap.recall + overlap.precision + overlap.f1, 0);
  }
}

RC_GTEST_PROP(Rouge, IsSymmetricBoundedAndFullForACopy, (std::uint64_t seed)) {
  Random random(seed);
  const SummaryLines a{random_words(random)};
  const SummaryLines b{random_words(random)};
  const RougeScores forth = scored(a, {b});
  const RougeScores back = scored(b, {a});
  for (std::size_t measure = 0; measure < forth.size(); ++measure) {
    RC_ASSERT(forth[measure].recall == back[measure].precision);
    RC_ASSERT(forth[measure].f1 <= 1.0);
    RC_ASSERT(scored(a, {a, a})[measure].f1 == 1.0);
  }
  RC_ASSERT(forth[kSubsequence].recall <= forth[kOne].recall);
}

}  // namespace
}  // namespace conspect::test
