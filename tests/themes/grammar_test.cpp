// All texts are model-written.

#include "themes/grammar.h"

#include <gtest/gtest.h>

#include "themes/neutral_names.h"

namespace conspect::test {
namespace {

Grammar grammar_of(std::initializer_list<std::string_view> texts, const Grammar* background = nullptr) {
  Grammar grammar(background);
  for (const std::string_view text : texts) grammar.learn({text, split_words(text, english()), 1, &english()});
  return grammar;
}

TEST(Grammar, KnowsPiecesOfAClause) {
  const Grammar grammar =
      grammar_of({"Why won't my key work?", "The nurse gave a full account.", "A parcel to arrive"});
  for (const char* piece :
       {"key work", "nurse gave a full account", "hours late", "funds not transfer", "showed up", "car and ended"})
    EXPECT_TRUE(grammar.needs_more(piece)) << piece;
  for (const char* whole : {"full account", "hours of work", "day care", "key not working", "price and speed"})
    EXPECT_FALSE(grammar.needs_more(whole)) << whole;
  EXPECT_TRUE(grammar.ends_with_purpose("parcel to arrive"));
  EXPECT_FALSE(grammar.ends_with_purpose("trip to Rome"));
}

TEST(Grammar, ANounTakesNoObject) {
  const Grammar grammar = grammar_of({"I hate the app the bots are rude", "It is a good app.", "Please fix the bots"});
  EXPECT_TRUE(grammar.needs_more("app the bots"));
  EXPECT_FALSE(grammar.needs_more("fix the bots"));
}

TEST(Grammar, TellsProperNamesFromAcronymsAndFirstWords) {
  const Grammar grammar = grammar_of({"Traffic on Elm Road is slow near the ATM."});
  EXPECT_TRUE(grammar.is_proper("Elm Road"));
  EXPECT_FALSE(grammar.is_proper("Traffic"));
  EXPECT_FALSE(grammar.is_proper("ATM"));
}

TEST(Grammar, ASmallGroupLearnsFromTheOthers) {
  const Grammar others = grammar_of({"I like the range.", "It has a wide range."});
  EXPECT_FALSE(grammar_of({"Vegan range is tiny."}).ends_with_known_noun("vegan range"));
  EXPECT_TRUE(grammar_of({"Vegan range is tiny."}, &others).ends_with_known_noun("vegan range"));
}

TEST(NeutralNames, NameWhatAVerdictIsOnAndNothingVague) {
  const Languages languages(std::vector<LanguageUse>{{"en"}});
  const std::vector<std::string> keywords{"late", "time", "window"};
  EXPECT_EQ(neutral_names("Late", keywords, languages).at(0), "Punctuality");
  EXPECT_EQ(neutral_names("Terrible time", keywords, languages).at(0), "Window");
  EXPECT_EQ(neutral_names("Late trains", keywords, languages).at(0), "Trains");
  EXPECT_EQ(neutral_names("Late trains", keywords, languages, {"late trains"}).at(0), "Trains");
  EXPECT_EQ(neutral_names("Late trains", keywords, languages, {"train fares"}).at(0), "Trains and window");
  EXPECT_FALSE(takes_a_side("Thanks", languages));
  EXPECT_FALSE(takes_a_side("Mixed (such as late trains)", languages));
}

}  // namespace
}  // namespace conspect::test
