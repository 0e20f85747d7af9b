#include "text/leaning.h"

#include <gmock/gmock.h>

#include <string>

#include "text/lists.h"
#include "text/phrase_finder.h"

namespace conspect {
namespace {

Leaning lean(std::string_view text, const Language& language = english()) {
  return read_leaning(text, split_words(text, language), language);
}

TEST(Leaning, NegationTurnsAWordButNotAnIdiom) {
  for (const char* praise : {"Lovely staff", "not bad", "I could not fault anything", "No everything was good", "👍"})
    EXPECT_GT(lean(praise).feeling, 0) << praise;
  for (const char* blame : {"Rude staff", "not very helpful", "far from clean", "It doesn't open", "no longer fun"})
    EXPECT_LT(lean(blame).feeling, 0) << blame;
}

TEST(Leaning, AStemDoesNotBorrowAnotherWordsTone) {
  for (const char* plain :
       {"several times", "except on Monday", "a new approach", "the care plan", "a kind of tree", "the gem system"})
    EXPECT_EQ(lean(plain).feeling, 0) << plain;
}

TEST(Leaning, WhatIsWishedForIsNoPraise) {
  for (const char* wish : {"I wish the beds were comfortable", "Better food", "It would be great to have a map",
                           "Be more friendly", "If there is an easy way to pay"}) {
    EXPECT_TRUE(lean(wish).asks) << wish;
    EXPECT_LE(lean(wish).feeling, 0) << wish;
  }
  EXPECT_FALSE(lean("I feel better").asks);
  EXPECT_FALSE(lean("I cannot think of anything that could be improved").asks);
}

TEST(Leaning, TellsForFromAgainst) {
  EXPECT_EQ(lean("Marijuana should be legal").side, 1);
  EXPECT_EQ(lean("Marijuana should not be legalized").side, -1);
  EXPECT_EQ(lean("Smoking should be banned").side, -1);
  EXPECT_EQ(lean("Smoking should not be banned").side, 1);
  EXPECT_EQ(lean("I don't think it should be allowed").side, -1);
  EXPECT_EQ(lean("The city needs a pool").proposal, 1);
  EXPECT_EQ(lean("We should stop building roads").proposal, -1);
  EXPECT_EQ(lean("Wir sollten keine Straßen bauen", Language("de", "German")).proposal, -1);
}

TEST(Leaning, EveryEntryOfEveryListCanBeRead) {
  for (const std::string code : {"de", "en", "es", "fr", "he", "zh"}) {
    const Language language(code, code);
    const std::vector<List> lists = read_lists("src/text/lists/tone-" + code + ".txt");
    ASSERT_FALSE(lists.empty()) << code;
    for (const List& list : lists) {
      for (const std::string_view entry : list.entries(',')) {
        const float feeling = lean(entry, language).feeling;
        EXPECT_TRUE(!list.title.ends_with("praise") || feeling > 0) << entry;
        EXPECT_TRUE(!list.title.ends_with("blame") || feeling < 0) << entry;
      }
    }
  }
}

TEST(PhraseFinder, TakesTheLongestPhraseInAnyInflectionUnlessItIsExact) {
  PhraseFinder finder;
  finder.add("leak", english(), 1);
  finder.add("leak gas", english(), 2);
  finder.add("=caring", english(), 3);
  const auto value_at = [&](std::string_view text) {
    return finder.at_start(split_words(text, english()), text).value;
  };
  EXPECT_EQ(value_at("leaked water"), 1);
  EXPECT_EQ(value_at("Leaking gas"), 2);
  EXPECT_EQ(value_at("CARING"), 3);
  EXPECT_EQ(value_at("care"), 0);
}

}  // namespace
}  // namespace conspect
