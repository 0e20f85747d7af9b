#include "text/sentences.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "support/files.h"
#include "text/display.h"
#include "text/words.h"

namespace conspect::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> sentences(std::string_view text, const Language& language = english()) {
  std::vector<std::string> found;
  for (const Span span : split_sentences(text, language)) found.push_back(printable(span.in(text)));
  return found;
}

TEST(Sentences, AbbreviationsAndInitialsEndNone) {
  EXPECT_THAT(sentences("Dr. Okafor of J. Lee & Co. came at 9 a.m. sharp. We left."),
              ElementsAre("Dr. Okafor of J. Lee & Co. came at 9 a.m. sharp.", "We left."));
  EXPECT_THAT(sentences("It ships from the U.S. The rest is local."),
              ElementsAre("It ships from the U.S.", "The rest is local."));
  EXPECT_THAT(sentences("Das gilt z.B. am 3. Mai. Danach nicht.", Language("de", "German")),
              ElementsAre("Das gilt z.B. am 3. Mai.", "Danach nicht."));
}

RC_GTEST_PROP(Words, AreIcusAlsoInPlainText, ()) {
  const auto text = *rc::gen::container<std::string>(
      rc::gen::weightedOneOf<char>({{6, rc::gen::elementOf(std::string("aZ1 "))},
                                    {1, rc::gen::elementOf(std::string("'-/.,:;_@\"\n"))},
                                    {1, rc::gen::inRange<char>(1, 127)}}));
  // A text that is not all ASCII always goes through ICU.
  for (std::size_t begin = 0; begin < text.size(); ++begin) {
    const std::string piece = text.substr(begin, 8);
    const auto span = &Word::span;
    RC_ASSERT(std::ranges::equal(split_words(piece, english()), split_words(piece + " …", english()), {}, span, span));
  }
}

TEST(Sentences, MayBeginInLowerCase) {
  EXPECT_THAT(sentences("lovely room. awful breakfast! never again"),
              ElementsAre("lovely room.", "awful breakfast!", "never again"));
}

TEST(Sentences, AWrappedLineGoesOnAndAShortOneEnds) {
  EXPECT_THAT(
      sentences("Slow lift\nThe lift took so long to come that in the end we carried the\nbags up five floors."),
      ElementsAre("Slow lift", "The lift took so long to come that in the end we carried the bags up five floors."));
}

TEST(Sentences, ListItemsKeepTheirNumbers) {
  EXPECT_THAT(sentences("1. Faster search 2. Dark mode"), ElementsAre("1. Faster search", "2. Dark mode"));
}

TEST(Sentences, EndAtNativeStops) {
  EXPECT_THAT(sentences("房间很干净。早餐太贵了！"), ElementsAre("房间很干净。", "早餐太贵了！"));
  EXPECT_THAT(sentences("Սենյակը մաքուր էր: Նախաճաշը թանկ էր:"),
              ElementsAre("Սենյակը մաքուր էր:", "Նախաճաշը թանկ էր:"));
  EXPECT_THAT(sentences("Πού είναι το δέμα; Περιμένω ακόμα."), ElementsAre("Πού είναι το δέμα;", "Περιμένω ακόμα."));
  for (const char* two :
       {"部屋は清潔でした。朝食は高すぎます。", "कमरा साफ था। नाश्ता महंगा था।", "أين الطلب؟ ما زلت أنتظر."})
    EXPECT_EQ(sentences(two).size(), 2U) << two;
  EXPECT_EQ(sentences("Café: Good; Spa: Closed").size(), 1U);
}

TEST(Sentences, MatchMostEnglishReferenceCases) {
  const auto path = data_file("summaries/sentence-boundaries/cases.jsonl");
  if (!path) GTEST_SKIP() << "no data sets; set CONSPECT_DATA";
  std::map<std::string, std::pair<int, int>> scores;
  std::ifstream lines(*path);
  for (std::string line; std::getline(lines, line);) {
    const auto entry = nlohmann::json::parse(line);
    std::vector<std::string> expected;
    for (const auto& sentence : entry["sentences"]) expected.push_back(printable(sentence.get<std::string>()));
    auto& [right, all] = scores[entry["lang"]];
    right += sentences(entry["text"].get<std::string>(), Language(entry["lang"], "")) == expected ? 1 : 0;
    ++all;
  }
  for (const auto& [code, score] : scores)
    RecordProperty(code, std::to_string(score.first) + "/" + std::to_string(score.second));
  EXPECT_GE(scores["en"].first * 100, scores["en"].second * 85);
}

RC_GTEST_PROP(Sentences, CoverEveryVisibleCharacterOnceAndAreBounded, ()) {
  const auto piece = rc::gen::element<std::string>("word", "Word", " ", " ", ". ", "\n", "? ", "Mr.", "1. ", "é", "語",
                                                   "\"", "•", std::string(700, 'x'),
                                                   "語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語");
  std::string text;
  for (const std::string& next : *rc::gen::container<std::vector<std::string>>(piece)) text += next;
  std::uint32_t covered = 0;
  for (const Span span : split_sentences(text, english())) {
    RC_ASSERT(span.begin >= covered);
    RC_ASSERT(trim(Span{covered, span.begin}.in(text)).empty());
    RC_ASSERT(span.size() > 0U && span.size() <= kLongestSentence);
    RC_ASSERT(character_start(text, span.end) == span.end);
    covered = span.end;
  }
  RC_ASSERT(trim(std::string_view(text).substr(covered)).empty());
}

Term term(std::string_view word, const std::string& code) {
  return split_words(word, Language(code, "")).at(0).term;
}

TEST(Words, InflectionsShareATerm) {
  EXPECT_EQ(term("Charged", "en"), term("charges", "en"));
  EXPECT_EQ(term("Häuser", "de"), term("Haus", "de"));
  EXPECT_EQ(term("l'accueil", "fr"), term("accueil", "fr"));
  EXPECT_EQ(term("والكتاب", "ar"), term("الكتاب", "ar"));
  EXPECT_EQ(term("והספר", "he"), term("ספר", "he"));
  EXPECT_NE(term("room", "en"), term("roof", "en"));
}

TEST(Words, EveryListLoadsAndHasStopWords) {
  for (const auto& file : std::filesystem::directory_iterator(source_file("src/text/languages"))) {
    std::ifstream lines(file.path());
    std::string word;
    while (lines >> word && word != "[stop]") continue;
    lines >> word;
    EXPECT_NE(Language(file.path().stem(), "").flags(fold(word)) & word::kStop, 0) << file.path();
  }
}

TEST(Words, AreCountedInScriptsWithoutSpaces) {
  EXPECT_EQ(count_words("Two well-made points - really"), 5);
  EXPECT_EQ(count_words("我们喜欢北京。"), 3);
}

}  // namespace
}  // namespace conspect::test
