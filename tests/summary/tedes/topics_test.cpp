#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "base/indices.h"
#include "conspect/error.h"
#include "summary/tedes/centroids.h"
#include "summary/tedes/collections.h"
#include "summary/tedes/repeats.h"

namespace conspect::test {
namespace {

using tedes::Topic;
using Found = std::map<std::string, Indices>;

Found by_label(const std::vector<Topic>& topics) {
  Found found;
  for (const Topic& topic : topics) found[topic.label] = topic.sentences;
  return found;
}

Found repeats_of(const Sample& sample) {
  Found found;
  for (const tedes::Repeat& repeat : find_repeats(sample.collection, 4, {})) {
    found[std::string(repeat.text)] = repeat.sentences;
  }
  return found;
}

Sample two_subjects() {
  return {"solar panels cut bills",  "roofs carry solar panels", "cheap solar panels arrived",
          "river floods ruin crops", "towns fear river floods",  "spring river floods returned"};
}

TEST(Repeats, AreTheBranchingRunsWithoutStopWordsAtTheirEnds) {
  const Sample sample{"the price of oil in Europe", "a price of oil in Asia", "price of bread"};
  EXPECT_EQ(repeats_of(sample), (Found{{"price", {0, 1, 2}}, {"price of oil", {0, 1}}, {"oil", {0, 1}}}));
}

TEST(Repeats, MatchStemsAndStopAtPunctuation) {
  const Sample sample{"cold meals, long queues", "cold meal long queue"};
  EXPECT_EQ(repeats_of(sample),
            (Found{{"cold meals", {0, 1}}, {"meals", {0, 1}}, {"long queues", {0, 1}}, {"queues", {0, 1}}}));
}

TEST(Repeats, OfALongRunAreOnlyItsShortEnds) {
  const Found found = repeats_of({"red fox jumps tall gate", "red fox jumps tall gate"});
  EXPECT_EQ(found.size(), 4);
  EXPECT_TRUE(found.contains("fox jumps tall gate"));
}

RC_GTEST_PROP(Repeats, ListJustTheSentencesThatHoldThem, (std::uint64_t seed)) {
  const Sample sample = random_sample(seed);
  const auto same_stem = [](const auto& a, const auto& b) { return a.stem == b.stem; };
  for (const tedes::Repeat& repeat : find_repeats(sample.collection, 4, {})) {
    Indices holders;
    for (const std::uint32_t index : indices(sample.texts.size())) {
      const auto& tokens = sample.collection.sentences()[index].tokens;
      const auto found =
          std::search(tokens.begin(), tokens.end(), repeat.tokens.begin(), repeat.tokens.end(), same_stem);
      if (found != tokens.end()) holders.push_back(index);
    }
    RC_ASSERT(holders.size() >= 2U);
    RC_ASSERT(repeat.sentences == holders);
  }
}

TEST(SuffixTreeTopics, ScoreAsCarrot2Does) {
  const std::vector<Topic> topics = suffix_tree_topics(two_subjects().collection, {});
  ASSERT_EQ(by_label(topics), (Found{{"solar panels", {0, 1, 2}}, {"river floods", {3, 4, 5}}}));
  EXPECT_NEAR(topics[0].score, 2.6475, 1e-4);
}

TEST(SuffixTreeTopics, Overlap) {
  Sample sample = two_subjects();
  sample.add(6, 1, "river floods broke solar panels");
  EXPECT_EQ(by_label(suffix_tree_topics(sample.collection, {})),
            (Found{{"solar panels", {0, 1, 2, 6}}, {"river floods", {3, 4, 5, 6}}}));
}

TEST(SuffixTreeTopics, CountATextAsOftenAsItOccurs) {
  Sample sample;
  sample.add(0, 3, "slow delivery");
  sample.add(1, 1, "kind driver");
  EXPECT_EQ(by_label(suffix_tree_topics(sample.collection, {})), (Found{{"slow delivery", {0}}}));
}

TEST(SuffixTreeTopics, GrowInNumberWithTheCollection) {
  for (const auto& [sentences, topics] : {std::pair(300U, 15), {1200U, 45}}) {
    Sample sample;
    for (std::uint32_t index = 0; index < sentences; ++index) sample.add(index, 1, "item" + std::to_string(index / 5));
    EXPECT_EQ(suffix_tree_topics(sample.collection, {}).size(), topics);
  }
}

TEST(Lingo, FindsPhrasesAndTakesSentencesWithTheirTermsInAnyOrder) {
  Sample sample = two_subjects();
  sample.add(6, 1, "panels go solar");
  EXPECT_EQ(by_label(lingo_topics(sample.collection, {})),
            (Found{{"solar panels", {0, 1, 2, 6}}, {"river floods", {3, 4, 5}}}));
}

TEST(Topics, AreNoneWithoutSharedWords) {
  for (const auto cluster : {tedes::suffix_tree_topics, tedes::lingo_topics}) {
    EXPECT_TRUE(cluster(Sample{"red fox", "tall gate", "of the"}.collection, {}).empty());
    EXPECT_TRUE(cluster(Sample().collection, {}).empty());
    EXPECT_THROW(cluster(two_subjects().collection, {.cancelled = [] { return true; }}), Cancelled);
  }
}

TEST(Topics, AreLinkedThroughEachOtherByTheShareOfTheLarger) {
  const Sample sample = random_sample(1);
  const std::vector<Topic> clusters{{"", {0, 1, 2}}, {"", {0}}, {"", {2, 3, 4}}, {"", {1, 2, 3}}};
  EXPECT_EQ(link_overlapping(sample.collection, clusters, [](double share) { return share > 0.6; }, {}),
            (std::vector<Indices>{{0, 2, 3}, {1}}));
}

RC_GTEST_PROP(Centroids, ComeByTheirMeanCosineOverAllPairs, (std::uint64_t seed)) {
  const Sample sample = random_sample(seed);
  const tedes::Collection& collection = sample.collection;
  double previous = 1e9;
  for (const std::uint32_t sentence : by_centrality(collection, {"", indices(sample.texts.size())})) {
    double sum = 0;
    for (const SparseEntry& a : collection.unit_tf_isf(collection.sentences()[sentence].counts)) {
      for (const tedes::Collection::Line& other : collection.sentences()) {
        for (const SparseEntry& b : collection.unit_tf_isf(other.counts)) {
          sum += a.column == b.column ? a.value * b.value : 0;
        }
      }
    }
    RC_ASSERT(sum <= previous + 1e-5);
    previous = sum;
  }
}

TEST(Centroids, AreTakenRoundByRoundWithinTheBudgetAndOnce) {
  const Sample sample{"red fox", "red fox tall gate", "tall gate", "blue lake", "Blue lake!", "deep cold blue lake"};
  const std::vector<Topic> ranked{{"", {3, 4, 5}}, {"", {0, 1, 2}}};
  const auto length = [&](std::uint32_t sentence) { return count_words(sample.texts[sentence]); };
  const auto take = [&](std::size_t words) { return take_centroids(sample.collection, ranked, words, length, {}); };
  EXPECT_EQ(take(100), (Indices{3, 1, 5, 0, 2}));
  EXPECT_EQ(take(6), (Indices{3, 1}));
  EXPECT_EQ(take(5), Indices{3}) << "no lesser sentence fills the gap";
  EXPECT_EQ(take(3), Indices{3});
  EXPECT_EQ(take(1), Indices{});
  EXPECT_EQ(take_centroids(sample.collection, std::span(ranked).last(1), 3, length, {}), Indices{0})
      << "a centroid that could never fit gives way";
}

}  // namespace
}  // namespace conspect::test
