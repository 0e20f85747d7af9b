#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "embed/encoders.h"
#include "summary/vec2summ/noise.h"
#include "summary/vec2summ/search_inverter.h"
#include "summary/vec2summ/vec2summ.h"
#include "support/corpus.h"
#include "text/words.h"

namespace conspect::vec2summ {
namespace {

using Words = std::vector<std::uint32_t>;

TEST(Noise, IsHashtagsRetweetMarksAndSpareSpace) {
  EXPECT_EQ(without_noise("RT  late  again #fail #Flug_2#x\n\nso   sad"), "late again so sad");
  EXPECT_EQ(without_noise("#1 reason: C# and a#b"), "#1 reason: C# and a#b");
  EXPECT_EQ(without_noise("#late #again"), "#late #again");
  EXPECT_EQ(without_noise("#春运#火车晚点了"), "火车晚点了");
  EXPECT_EQ(without_noise("#火车晚点了，真糟"), "#火车晚点了，真糟");
}

TEST(NgramModel, IsKneserNey) {
  // "a b." and "a c.". After a b, the stop is the only word seen at three orders; alone it follows two words of five
  // pairs, which have four different second words.
  const NgramModel model(Words{1, 2, 0, 1, 3, 0}, 4);
  double expected = (2 - 0.1 + 0.1 * 4 / 4) / 5;
  for (int order = 0; order < 3; ++order) expected = 0.9 + 0.1 * expected;
  EXPECT_NEAR(model.log_probability(Words{1, 2, 0}) - model.log_probability(Words{1, 2}), std::log(expected), 1e-12);
  EXPECT_NEAR(model.perplexity(Words{1, 2, 0}), std::exp(-model.log_probability(Words{1, 2, 0}) / 3), 1e-12);
}

TEST(NgramModel, SumsToOneAfterAnyWords) {
  Random random(1);
  const auto draw = [&](std::size_t count) {
    Words words(count);
    for (std::uint32_t& word : words) word = random.below(6);
    return words;
  };
  const NgramModel model(draw(200), 7);
  for (int trial = 0; trial < 100; ++trial) {
    Words words = draw(1 + random.below(6));
    const double before = model.log_probability(std::span(words).first(words.size() - 1));
    double total = 0;
    for (words.back() = 0; words.back() < 7; ++words.back()) total += std::exp(model.log_probability(words) - before);
    EXPECT_NEAR(total, 1, 1e-9);
  }
}

/// The sum of a random vector for each word.
class BagEncoder final : public Encoder {
 public:
  EncoderIdentity identity() const override { return {}; }
  std::size_t dimensions() const override { return 256; }
  Matrix encode(std::span<const std::string_view> texts, Task& /*task*/) const override {
    Matrix vectors(texts.size(), dimensions());
    for (std::size_t row = 0; row < texts.size(); ++row) {
      for (const Word& word : split_words(texts[row], english())) {
        Random random(word.term);
        for (float& value : vectors.row(row)) value += static_cast<float>(random.normal());
      }
    }
    return vectors;
  }
};

struct Book {
  explicit Book(const std::vector<std::string>& lines, std::size_t most_words = 30)
      : corpus(test::corpus_of(lines)), texts(corpus), book(texts, all_members(texts), most_words, {}) {
    for (std::size_t at = 0; at < book.sentences().size(); ++at)
      sentences.push_back(book.spell(sentence_places(book, at)));
  }

  Inversion invert(std::string_view text, const Vec2SummOptions& options) const {
    const BagEncoder encoder;
    const std::vector<std::string_view> views(sentences.begin(), sentences.end());
    const SearchInverter inverter(book, encode_units(encoder, views, {}), encoder, options, 30, {});
    Task task({}, "", 0);
    return vec2summ::invert(inverter, encode_units(encoder, {&text, 1}, {}), options, task)[0];
  }

  Corpus corpus;
  Texts texts;
  Phrasebook book;
  std::vector<std::string> sentences;
};

TEST(Phrasebook, SpellsASentenceAsItWasWritten) {
  for (const std::string text : {"Dr. Lee's check-in took 2.5 hours - really, far too long!!", "Trop cher, non ?",
                                 "房间很干净，但是WiFi很慢。", "החדר היה נקי, מאוד", "ห้องสะอาดมาก พนักงานดี"}) {
    EXPECT_EQ(Book({text}).sentences, std::vector{text});
  }
}

TEST(Phrasebook, CutsLongSentencesAndDropsEnclosures) {
  EXPECT_EQ(Book({"the soup (tomato) was \"hot\", but the bread was very hard to cut."}, 6).sentences,
            (std::vector<std::string>{"The soup tomato was hot", "But the bread was very hard", "To cut."}));
}

TEST(Phrasebook, MendsCaseAndStopsAtAJoint) {
  const Book made({"Soup was cold. We like soup"});
  EXPECT_EQ(made.book.spell(Words{5, 6, 1, 0, 3, 4}), "We like soup. Cold.");
}

class Search : public testing::Test {
 protected:
  const Book book_{{"The soup was cold.", "The bread was stale.", "The tea was weak.", "The room was not clean.",
                    "Parking costs far too much, and the lift is broken.", "The soup was salty."}};
};

TEST_F(Search, StartsFromTheNearestSentence) {
  const Inversion inversion = book_.invert("the bread was so stale", {.steps = 0});
  EXPECT_EQ(inversion.last.text, "The bread was stale.");
  EXPECT_EQ(inversion.encoder_passes, 6);
}

TEST_F(Search, ReplacesInsertsAndDeletes) {
  for (const char* text : {"The tea was cold.", "The soup was salty. The lift is broken.", "Parking costs too much."}) {
    const Inversion inversion = book_.invert(text, {.lambda = 0});
    EXPECT_LT(inversion.first.cosine, 0.9) << text;
    EXPECT_GT(inversion.last.cosine, 0.9999) << text << " gave " << inversion.last.text;
    EXPECT_LE(inversion.encoder_passes, 400);
  }
}

TEST_F(Search, KeepsANegationWithItsClause) {
  const std::string text = book_.invert("The room was clean.", {.steps = 1, .beam = 1, .lambda = 0}).last.text;
  EXPECT_NE(text.find("not"), std::string::npos) << text;
}

TEST_F(Search, StaysWithTheCorpusWordingAtAHighLambda) {
  const std::string text = book_.invert("stale tea lift", {.lambda = 10}).last.text;
  for (const std::string_view sentence : split(text, '.')) {
    const std::string whole = std::string(trim(sentence)) + ".";
    EXPECT_TRUE(sentence.empty() || std::ranges::count(book_.sentences, whole) == 1) << text;
  }
}

}  // namespace
}  // namespace conspect::vec2summ
