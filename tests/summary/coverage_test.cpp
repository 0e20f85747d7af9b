#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "conspect/run.h"
#include "summary/quotability.h"
#include "summary/summaries.h"
#include "support/corpus.h"

namespace conspect::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Statement second_sentence(const Texts& texts) {
  Statement statement{.passage = {0, span_of(texts[0], texts[0])}, .position = 1, .language = &english()};
  read_words(statement, texts);
  return statement;
}

float quality(const std::string& sentence) {
  const Corpus corpus = corpus_of({sentence});
  return quotability(second_sentence(Texts(corpus)), sentence);
}

std::vector<std::string> clauses(const std::string& sentence, std::size_t words) {
  const Corpus corpus = corpus_of({sentence});
  const Texts texts(corpus);
  std::vector<std::string> found;
  for (const Statement& clause : leading_clauses(second_sentence(texts), texts, words))
    found.emplace_back(texts[clause.passage]);
  return found;
}

TEST(Quotability, FavoursWhatStandsAlone) {
  EXPECT_EQ(quality("The breakfast was cold every morning."), 1);
  for (const char* weak :
       {"It was cold every morning.", "This was our second stay.", "But the breakfast was cold.", "Cold eggs.",
        "Thanks to the whole team!", "Things to know about breakfast:", "The breakfast was cold (as always.",
        "The breakfast was nice though.", "In contrast, the breakfast was cold."}) {
    EXPECT_LE(quality(weak), 0.5) << weak;
  }
}

TEST(Clauses, NeverLoseANegationOrCondition) {
  EXPECT_THAT(clauses("The new booking page is quick to use, which my mother likes a lot.", 10),
              ElementsAre("The new booking page is quick to use"));
  EXPECT_THAT(clauses("The new booking page is quick to use, which is not true on a phone.", 10), IsEmpty());
  EXPECT_THAT(clauses("I will gladly renew the whole contract next year; only if the price falls.", 10), IsEmpty());
  EXPECT_THAT(clauses("The new booking page is quick to use but it loses every second order.", 9), IsEmpty());
  EXPECT_THAT(clauses("The staff were friendly and the food was excellent, according to the lying brochure.", 10),
              IsEmpty());
}

TEST(Coverage, AWholeAnswerIsQuotedHoweverShort) {
  const Summary summary =
      summarize(std::make_shared<const Corpus>(corpus_of({"Speed", "Speed", "Speed"})), lexical_options())
          .at(0)
          .summary;
  ASSERT_EQ(summary.size(), 1);
  EXPECT_EQ(summary[0].text, "Speed");
  EXPECT_EQ(summary[0].similar.size(), 1);
}

TEST(Coverage, LeadsWithWhatMostRecordsSay) {
  std::vector<std::string> texts(9, "The parcel came a week late.");
  texts.insert(texts.end(), {"The lamp gives a warm light.", "The lamp gives a lovely warm light."});
  EXPECT_EQ(summarize(std::make_shared<const Corpus>(corpus_of(texts)), lexical_options()).at(0).summary.at(0).text,
            texts[0]);
}

RC_GTEST_PROP(Coverage, QuotesAreDistinctSlicesOfTheirSourcesWithinTheBudget, ()) {
  const auto piece = rc::gen::element<std::string>("The crème brûlée was fine. ", "we waited for ages",
                                                   ", and it rained", "房间很小。", " ", "\r\n", "<b>Noisy</b> room! ",
                                                   "@inn ", "see http://example.com/x now. ", "fish &amp; chips",
                                                   "\n> old reply\n", "😀", "Not clean. ");
  std::vector<std::string> texts{"A first answer."};
  for (const auto& pieces : *rc::gen::scale(0.15, rc::gen::container<std::vector<std::vector<std::string>>>(
                                                      rc::gen::container<std::vector<std::string>>(piece)))) {
    texts.push_back(std::accumulate(pieces.begin(), pieces.end(), std::string()));
  }
  Options options = lexical_options();
  options.summary.words = *rc::gen::inRange<std::size_t>(3, 40);
  const Summary summary = summarize(std::make_shared<const Corpus>(corpus_of(texts)), options).at(0).summary;
  RC_ASSERT(!summary.empty());
  std::size_t words = 0;
  for (const Sentence& sentence : summary) {
    const Source& source = sentence.sources.at(0);
    RC_ASSERT(texts.at(source.field.record).substr(source.start, source.end - source.start) == sentence.text);
    RC_ASSERT(sentence.similar.at(0) == source.field.record);
    RC_ASSERT(std::ranges::count(summary, sentence.text, &Sentence::text) == 1);
    words += split_on_space(sentence.text).size();
  }
  RC_ASSERT(words <= options.summary.words);
}

/// Gives no two texts anything in common.
class NoEncoder final : public Encoder {
 public:
  EncoderIdentity identity() const override { return {}; }
  std::size_t dimensions() const override { return 1; }
  Matrix encode(std::span<const std::string_view> texts, Task& /*task*/) const override { return {texts.size(), 1}; }
};

TEST(WholeSummary, GivesQuotesInProportion) {
  std::vector<Digest> digests;
  for (const std::size_t size : {53, 24, 23, 1}) {
    digests.push_back({Summary(7, {.text = std::to_string(size)}), std::vector<Stance>(7), Matrix(7, 1), size});
  }
  // Sainte-Laguë's quotients: 53, 24, 23, 17.7, 10.6, 8, 7.7.
  std::vector<std::string> seats;
  for (const Sentence& sentence : summarize_whole(digests, {std::make_shared<NoEncoder>(), nullptr}, 7))
    seats.push_back(sentence.text);
  EXPECT_THAT(seats, ElementsAre("53", "53", "53", "24", "24", "23", "23"));
}

/// Each quote is a word, with the number of texts that agree.
Digest digest_of_words(std::size_t size, std::initializer_list<std::pair<const char*, std::size_t>> quotes) {
  Digest digest{.stances = std::vector<Stance>(quotes.size()), .vectors = Matrix(quotes.size(), 1), .size = size};
  for (const auto& [text, similar] : quotes)
    digest.summary.push_back({.text = text, .similar = std::vector<std::uint32_t>(similar)});
  return digest;
}

std::string whole_of(const std::vector<Digest>& digests, std::size_t words) {
  return paragraph_of(summarize_whole(digests, {std::make_shared<NoEncoder>(), nullptr}, words));
}

TEST(WholeSummary, QuotesACatchAllOnlyIfThereIsNothingElse) {
  Digest spam = digest_of_words(90, {{"casino", 1}});
  spam.is_catch_all = true;
  EXPECT_EQ(whole_of({spam, digest_of_words(10, {{"late", 5}})}, 9), "late");
  EXPECT_EQ(whole_of({spam, digest_of_words(10, {})}, 9), "casino");
}

TEST(WholeSummary, TakesTheBestOfQuotesThatAreInTheOrderOfTime) {
  Digest story = digest_of_words(20, {{"monday", 1}, {"tuesday", 4}, {"wednesday", 9}});
  story.rankings = std::make_shared<Rankings>();
  EXPECT_EQ(whole_of({story}, 1), "wednesday");
  EXPECT_EQ(whole_of({story}, 2), "tuesday wednesday");
}

}  // namespace
}  // namespace conspect::test
