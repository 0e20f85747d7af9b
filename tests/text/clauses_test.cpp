#include "text/clauses.h"

#include <gmock/gmock.h>

#include <string>

#include "base/random.h"

namespace conspect {
namespace {

std::string parted(std::string_view text, const Language& language = english()) {
  std::string joined;
  for (const Span span : split_clauses(text, language))
    joined += (joined.empty() ? "" : "|") + std::string(span.in(text));
  return joined;
}

TEST(SplitClauses, ListsGiveTheirItems) {
  EXPECT_EQ(parted("not consistent, bad standard library, weird syntax"),
            "not consistent|bad standard library|weird syntax");
  EXPECT_EQ(parted("speed, syntax and documentation"), "speed|syntax|documentation");
  EXPECT_EQ(parted("Parking; food"), "Parking|food");
  EXPECT_EQ(parted("1. Shorter waits\n2. Better food"), "Shorter waits|Better food");
  EXPECT_EQ(parted("The food was cold, the staff were rude."), "The food was cold|the staff were rude.");
}

TEST(SplitClauses, ConjunctionsPartClausesAndAreLeftOut) {
  EXPECT_EQ(parted("The room was big but the bed was hard. Thanks!"), "The room was big|the bed was hard.|Thanks!");
  EXPECT_EQ(parted("My card is late, and the fee is wrong"), "My card is late|the fee is wrong");
  EXPECT_EQ(parted("Nice view, however, the lift broke"), "Nice view|the lift broke");
  EXPECT_EQ(parted("I lost my card How do I order one?"), "I lost my card|How do I order one?");
  EXPECT_EQ(parted("Das Zimmer war groß, aber das Bett war hart.", Language("de", "German")),
            "Das Zimmer war groß|das Bett war hart.");
  EXPECT_EQ(parted("房间很大，但是床很硬。", Language("zh", "Chinese")), "房间很大|床很硬。");
}

TEST(SplitClauses, OrdinarySentencesStayWhole) {
  for (const std::string_view text :
       {"Yesterday, after lunch, I called", "clean, friendly staff", "Well, the food was cold", "Great care, thanks",
        "If the app crashes, the file is lost.", "I have nothing but praise for the nurses", "It has not arrived yet",
        "The staff were friendly, helpful and professional.", "Ann Lee, the ward manager, said the lift was broken.",
        "It cost 1,200 pounds (tax, fees and tips) in total", "Unfortunately, the parcel was late", "good but slow",
        "The nurse, who was busy, forgot my tablets."}) {
    EXPECT_EQ(parted(text), text);
  }
}

TEST(SplitClauses, AreInOrderTrimmedAndNeverEmpty) {
  const std::vector<std::string> pieces{"but", "and",  ",",    ", ",      ";",  " ",  " ",   " ",
                                        " - ", "food", "slow", "The",     "(",  ")",  ".",   "\n",
                                        "é",   "，",   "但是", "however", "1.", "\"", "good"};
  Random random(7);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text;
    for (std::size_t count = random.below(20); count > 0; --count)
      text += pieces[random.below(pieces.size())] + (random.below(2) == 0 ? " " : "");
    const std::vector<Span> clauses = split_clauses(text, english());
    EXPECT_EQ(clauses.empty(), trim(text).empty()) << text;
    std::uint32_t reached = 0;
    for (const Span span : clauses) {
      ASSERT_TRUE(reached <= span.begin && span.begin < span.end && span.end <= text.size()) << text;
      EXPECT_EQ(trim(span.in(text)), span.in(text)) << text;
      reached = span.end;
    }
  }
}

}  // namespace
}  // namespace conspect
