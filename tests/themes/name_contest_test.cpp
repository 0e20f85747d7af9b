#include "themes/name_contest.h"

#include <gtest/gtest.h>

#include <deque>

#include "base/hash.h"
#include "base/vector_math.h"

namespace conspect::test {
namespace {

/// Groups of texts in four dimensions, and phrases that might name them.
class NameContest : public testing::Test {
 protected:
  /// Ten texts for each of these vectors.
  void add_group(const std::vector<std::vector<float>>& kinds) {
    groups_.emplace_back();
    finalists_.emplace_back();
    for (std::size_t copy = 0; copy < 10 * kinds.size(); ++copy) {
      groups_.back().push_back({static_cast<std::uint32_t>(texts_.rows())});
      texts_.add_row(kinds[copy % kinds.size()]);
    }
  }

  /// For the last group.
  Phrase& offer(const std::string& text, std::vector<float> meaning, float merit) {
    normalize(meaning);
    const Term term = hash_bytes(text);
    phrases_.push_back({.text = text,
                        .terms = {term},
                        .words = 1,
                        .share = 0.3F,
                        .holders = 5,
                        .reach = 0.3F,
                        .closed_after = 1,
                        .closed_before = 1});
    finalists_.back().push_back({.phrase = &phrases_.back(), .meaning = meaning, .merit = merit});
    return phrases_.back();
  }

  std::vector<std::string> names() const {
    VectorFile vectors(texts_.rows(), texts_.columns());
    vectors.write(0, texts_);
    std::vector<std::string> found;
    for (const Naming& name : hold_contest(finalists_, groups_, Centres(groups_, vectors), vectors, {})) {
      found.push_back(name.first == nullptr ? "" : name.first->phrase->text);
      if (name.second != nullptr) found.back() += "+" + name.second->phrase->text;
    }
    return found;
  }

 private:
  Matrix texts_{0, 4};
  std::vector<std::vector<Member>> groups_;
  std::deque<Phrase> phrases_;
  std::vector<std::vector<Finalist>> finalists_;
};

TEST_F(NameContest, ANameThatTakesOthersTextsLoses) {
  add_group({{1, 1, 0, 0}});
  offer("card", {1, 0, 0, 0}, 1);
  offer("lost card", {1, 2, 0, 0}, 0.7F);
  add_group({{2, 0, 1, 0}});
  offer("new card", {1, 0, 4, 0}, 1);
  EXPECT_EQ(names(), (std::vector<std::string>{"lost card", "new card"}));
}

TEST_F(NameContest, TwoPhrasesNameAGroupOfTwoKinds) {
  add_group({{1, 0, 0, 0.4F}, {0, 1, 0, 0.4F}});
  offer("pools", {1, 0, 0, 0}, 1);
  offer("museums", {0, 1, 0, 0}, 0.9F);
  add_group({{0, 0, 1, 1}, {0, 0, 0, 1}});
  offer("traffic", {0, 0, 0, 1}, 1);
  offer("roads", {0, 0, 1, 0}, 0.9F);
  EXPECT_EQ(names(), (std::vector<std::string>{"pools+museums", "traffic"}));
}

TEST_F(NameContest, AWordThatFewHoldIsOnlyAnExample) {
  add_group({{1, 0, 0, 0}});
  offer("yoghurt", {1, 0, 0, 0}, 1).reach = 0.08F;
  offer("food", {1, 0, 0, 0}, 0.4F);
  add_group({{0, 1, 0, 0}});
  offer("drivers", {0, 1, 0, 0}, 1);
  EXPECT_EQ(names(), (std::vector<std::string>{"food", "drivers"}));
}

TEST_F(NameContest, ANameWithinASiblingsLosesToOneOfItsOwn) {
  add_group({{1, 0, 0, 0}});
  const Term fee = offer("fee", {2, 0, 2, 0}, 1).terms[0];
  offer("commission", {2, 0, 0, 2}, 0.8F);
  add_group({{0, 1, 0, 0}});
  offer("monthly fee", {1, 1, 2, 0}, 1).terms = {0, fee};
  EXPECT_EQ(names(), (std::vector<std::string>{"commission", "monthly fee"}));
}

TEST_F(NameContest, NoPhraseServesTwice) {
  add_group({{1, 0, 0, 0}});
  offer("fees", {1, 0, 0, 0}, 0.5F);
  add_group({{1, 1, 0, 0}});
  offer("fees", {1, 0, 0, 0}, 1);
  EXPECT_EQ(names(), (std::vector<std::string>{"", "fees"}));
}

}  // namespace
}  // namespace conspect::test
