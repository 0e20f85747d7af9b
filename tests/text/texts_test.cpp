#include "text/texts.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "support/corpus.h"
#include "text/display.h"
#include "text/stance.h"

namespace conspect::test {
namespace {

/// The first text, cleaned.
std::string cleaned(const std::vector<std::string>& raw) {
  const Corpus corpus = corpus_of(raw);
  const Texts texts(corpus);
  return printable(texts[texts.text_of(0).value_or(0)]);
}

Answer answer(const std::string& text) {
  const Corpus corpus = corpus_of({text, "The queue at the desk was far too long for us."});
  return Texts(corpus).answer_of(0);
}

TEST(Cleaning, DropsLinksHandlesAndMarkup) {
  EXPECT_EQ(cleaned({"@acme my bag is lost, see https://example.com/a?b=1."}), "my bag is lost, see .");
  EXPECT_EQ(cleaned({"<p>Cold <b>soup</b> &amp; stale bread</p>"}), "Cold soup & stale bread");
  EXPECT_EQ(cleaned({"**Very** slow, as [the log](https://example.com) shows"}), "Very slow, as the log shows");
  EXPECT_EQ(cleaned({"\x1b[31mRed\x1b[0m alert, write to kim@example.com"}), "Red alert, write to");
}

TEST(Cleaning, LeavesCodeAndArithmetic) {
  for (const std::string text :
       {"x <- a<b and c>d", "2**8 is 256", "List<String> & more", "booked @5pm", ">5 hours\nin a queue"}) {
    EXPECT_EQ(cleaned({text}), printable(text));
  }
}

TEST(Cleaning, DropsQuotedRepliesAndSignatures) {
  EXPECT_EQ(cleaned({"Still broken.\n\nOn 3 May 2024, help@example.com wrote:\n> Please restart it."}),
            "Still broken.");
  EXPECT_EQ(cleaned({"Still broken.\r\n-----Original Message-----\r\nPlease restart it."}), "Still broken.");
  EXPECT_EQ(cleaned({"Still broken.\n\nKind regards,\nAccounts Team\nExample Ltd"}), "Still broken.");
  EXPECT_EQ(cleaned({"Still broken.\nSent from my phone"}), "Still broken.");
  EXPECT_EQ(cleaned({"My trip:\nFrom: Leeds\nTo: York\nIt was late."}), "My trip: From: Leeds To: York It was late.");
  EXPECT_EQ(cleaned({"> Only a quotation\n> and no more"}), "> Only a quotation > and no more");
}

TEST(Cleaning, LearnsARepeatedDisclaimerButNotARepeatedRemark) {
  std::vector<std::string> disclaimed;
  std::vector<std::string> remarked;
  for (int index = 0; index < 40; ++index) {
    const std::string start = "Order " + std::string(index + 1, 'x') + " came late.";
    disclaimed.push_back(start + (index < 6 ? " This message is confidential and meant for its addressee." : ""));
    remarked.push_back(start + (index < 6 ? " I will not be ordering from this shop ever again." : ""));
  }
  EXPECT_EQ(cleaned(disclaimed), "Order x came late.");
  EXPECT_EQ(cleaned(remarked), remarked[0]);
}

RC_GTEST_PROP(Cleaning, EveryWordMapsBackToItself, ()) {
  const auto piece =
      rc::gen::element<std::string>("café ", "tea ", " @shop ", "<br>", " <i>", "</i> ", " &lt; ", "\r\n", "\n> old\n",
                                    " http://example.com ", " ** ", "  ", "\n-- \n");
  std::string raw;
  for (const std::string& next : *rc::gen::container<std::vector<std::string>>(piece)) raw += next;
  const Corpus corpus = corpus_of({raw});
  const Texts texts(corpus);
  RC_PRE(texts.size() == 1U);
  for (const Word& word : split_words(texts[0], english())) {
    RC_ASSERT(corpus.text(texts.source_of(0, word.span)) == word.span.in(texts[0]));
  }
}

TEST(NonAnswers, AreToldFromAnswers) {
  EXPECT_EQ(answer(" \n"), Answer::kBlank);
  for (const char* text : {"-", "???", "https://example.com"}) EXPECT_EQ(answer(text), Answer::kNoWords) << text;
  for (const char* text : {"n/a", "N.A.", "No comment"}) EXPECT_EQ(answer(text), Answer::kNotApplicable) << text;
  for (const char* text : {"Don’t know", "not sure."}) EXPECT_EQ(answer(text), Answer::kDontKnow) << text;
  for (const char* text : {"Not that I know of", "I don't have anything to add here currently.", "Nothing", "none!",
                           "No complaints at all", "Nothing that I can think of"}) {
    EXPECT_EQ(answer(text), Answer::kNothing) << text;
  }
  for (const char* text : {"Nothing works", "No parking", "Don't know where to park", "👍", "Speed"}) {
    EXPECT_EQ(answer(text), Answer::kOrdinary) << text;
  }
}

TEST(NonAnswers, MayHaveFillersInOtherLanguagesToo) {
  const Languages languages(std::vector<LanguageUse>{{"es"}, {"de"}, {"fr"}});
  for (const char* text : {"Por ahora nada me molesta", "Mir fällt nichts ein", "Rien de particulier pour le moment"})
    EXPECT_EQ(classify_answer(text, languages), Answer::kNothing) << text;
  for (const char* text : {"No me gusta", "Nada funciona", "Ich habe keine Zeit", "Rien ne marche"})
    EXPECT_EQ(classify_answer(text, languages), Answer::kOrdinary) << text;
}

TEST(Texts, DuplicatesAreOneTextWhateverTheOrder) {
  const Corpus corpus = corpus_of({"None", "Slow", " Slow\n", "Dear", "n/a"});
  const Corpus reversed = corpus_of({"n/a", "Dear", "Slow", "None"});
  const Texts texts(corpus);
  EXPECT_EQ(texts.ordinary(), 2);
  EXPECT_EQ(texts[2], "None");
  EXPECT_EQ(texts.member(texts.text_of(2).value_or(2)).weight, 2);
  EXPECT_TRUE(std::ranges::equal(texts.all(), Texts(reversed).all()));
}

std::vector<std::string> codes(const std::vector<std::string_view>& texts) {
  std::vector<std::string> found;
  const Languages languages(texts);
  for (const Language& language : languages.all()) found.push_back(language.code());
  return found;
}

TEST(Languages, AreDetected) {
  using testing::ElementsAre;
  const std::string_view german = "Die Züge sind leider viel zu oft verspätet und überfüllt.";
  const std::string_view english_text = "The trains are late far too often, and they are crowded.";
  EXPECT_THAT(codes({german}), ElementsAre("de"));
  EXPECT_THAT(codes({"החדר היה נקי והצוות היה אדיב מאוד"}), ElementsAre("he"));
  EXPECT_THAT(codes({english_text, english_text, german}), ElementsAre("en", "de"));
  EXPECT_THAT(codes({"Speed", "42", "👍"}), ElementsAre("en"));
  const auto mixed = [&](std::size_t germans, std::size_t all) {
    std::vector<std::string_view> texts(germans, german);
    texts.resize(all, english_text);
    return codes(texts);
  };
  EXPECT_THAT(mixed(8, 400), ElementsAre("en", "de"));
  EXPECT_THAT(mixed(8, 500), ElementsAre("en"));
  EXPECT_THAT(mixed(3, 100), ElementsAre("en"));
}

TEST(Languages, OneWithoutListsLearnsItsStopWords) {
  const std::vector<std::string_view> hungarian{
      "A szoba nagyon tiszta volt és a személyzet kedves.", "A reggeli hideg volt és drága.",
      "Az ágy kényelmes volt és a kilátás gyönyörű.", "A parkolás nehéz volt és lassú."};
  const Languages languages(hungarian);
  EXPECT_EQ(languages.all()[0].name(), "Hungarian");
  EXPECT_NE(languages.all()[0].flags("és") & word::kStop, 0);
  EXPECT_EQ(languages.all()[0].flags("reggeli"), 0);
}

bool contradicts(std::string_view a, std::string_view b) {
  const auto stance = [](std::string_view text) { return read_stance(text, split_words(text, english()), english()); };
  EXPECT_EQ(contradict(stance(a), stance(b)), contradict(stance(b), stance(a)));
  return contradict(stance(a), stance(b));
}

TEST(Stance, OppositesContradict) {
  EXPECT_TRUE(contradicts("The staff were friendly", "The staff were not friendly"));
  EXPECT_TRUE(contradicts("The staff were friendly", "The staff were rude"));
  EXPECT_TRUE(contradicts("The lift works", "The lift doesn’t work"));
  EXPECT_TRUE(contradicts("The room was large", "The room was small"));
  EXPECT_TRUE(contradicts("The door was locked", "The door was unlocked"));
  EXPECT_TRUE(contradicts("The game is fun", "The game used to be fun"));
  EXPECT_TRUE(contradicts("Sales rose 3%", "Sales rose 30%"));
  for (const char* other : {"The staff were far from friendly", "The staff were anything but friendly",
                            "I wish the staff were friendly", "The staff could have been friendlier"}) {
    EXPECT_TRUE(contradicts("The staff were friendly", other)) << other;
  }
  for (const char* other : {"We need less parking", "We have too much parking", "There is enough parking"})
    EXPECT_TRUE(contradicts("We need more parking", other)) << other;
  EXPECT_TRUE(contradicts("I support the stadium", "I am against the stadium"));
}

TEST(Stance, ParaphrasesDoNot) {
  EXPECT_FALSE(contradicts("The staff were friendly", "Such helpful staff"));
  EXPECT_FALSE(contradicts("The room was not clean", "The room was dirty"));
  EXPECT_FALSE(contradicts("My card never came", "My card has not arrived"));
}

}  // namespace
}  // namespace conspect::test
