#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "input/column_names.h"
#include "input/reading.h"

namespace conspect::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::size_t find(std::string_view wanted) {
  const Cells names = {"Review Text", "Review Title", "¿Qué opinas?", "2024", "Star_rating"};
  return find_name(names, wanted, "--text", "column");
}

TEST(ColumnNames, MatchLoosely) {
  EXPECT_EQ(find("review_text"), 0U);
  EXPECT_EQ(find("REVIEWTI"), 1U);
  EXPECT_EQ(find("que\u0301 opinas"), 2U);
  EXPECT_EQ(find("2024"), 3U);
  EXPECT_EQ(find("5"), 4U);
}

TEST(ColumnNames, AWrongNameGetsTheNearest) {
  EXPECT_THAT([] { find("ratng"); }, ThrowsMessage<InputError>(HasSubstr("The nearest: \"Star_rating\" (number 5)")));
  EXPECT_THAT([] { find("review"); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("several"), HasSubstr("Review Title"))));
  EXPECT_THROW(find("-1"), InputError);
  EXPECT_THROW(find("6"), InputError);
}

TEST(TextColumn, LongOptionsAndTheirCombinationsAreNotFreeText) {
  const Cells options = {"I could not find a time that suited my working hours",
                         "the building is hard to reach by bus or train",
                         "nobody told me that the service was available", "I was worried about what it would cost me",
                         "my last visit did not go the way that I had hoped"};
  const Cells answers = {"more parking please", "ring people back", "the lift was broken", "shorter forms",
                         "open on Sundays"};
  std::string text = "n,one,several,open\n";
  for (unsigned row = 1; row < 32; ++row) {
    std::string ticked;
    for (unsigned bit = 0; bit < 5; ++bit) ticked += (row >> bit & 1U) != 0 ? options[bit] + ", " : "";
    text += fmt::format("{},{},\"{}\",{}\n", row, options[row % 5], ticked, row <= 5 ? answers[row - 1] : "");
  }
  const Reading reading("a.csv", text);
  EXPECT_EQ(reading.text_name(), "open");
  EXPECT_TRUE(reading.runners_up.empty());
}

TEST(TextColumn, TheOwnersReplyIsOnlyARunnerUp) {
  const Reading reading(
      "a.csv",
      "Name,Link,Review,Developer Reply Text\n"
      "Ann Mary Lee,https://example.org/a/b/c,It crashes on start,We are sorry to hear that and will look into it\n"
      "Bo van Dijk,https://example.org/d/e/f,Too many adverts now,Thank you for telling us what you think of them\n");
  EXPECT_THAT(reading.notes, HasSubstr("Text column: \"Review\". Runners-up, for --text: \"Developer Reply Text\""));
}

TEST(TextColumn, IsFoundInScriptsWithoutSpaces) {
  EXPECT_EQ(
      Reading("a.csv", "编号,城市,看法\n1,New York,送货太慢了等了三天\n2,Hong Kong,客服态度很好很满意\n").text_name(),
      "看法");
}

TEST(TextColumn, IsNeverOneWithAnotherPart) {
  const char* text = "a,b\nthe first of the long groups,Slow\nthe second of the long groups,Dear\n";
  EXPECT_EQ(Reading("a.csv", text, {.group = "a"}).text_name(), "b");
  EXPECT_THAT(refusal("a.csv", "id,score\n1,4\n2,5\n"), HasSubstr("no texts"));
}

TEST(Ids, AreUniqueOrRefused) {
  const char* text = "id,text\n7,Too slow\n7,Too dear\n";
  EXPECT_EQ(Reading("a.csv", text).corpus.ids, (Cells{"1", "2"}));
  EXPECT_THAT(refusal("a.csv", text, {.id = "id"}), HasSubstr("records 1 and 2 share the id \"7\""));
}

RC_GTEST_PROP(Keys, AreDistinctAndIgnoreTheOrderOfRows, ()) {
  Cells rows = *rc::gen::nonEmpty(
      rc::gen::container<Cells>(rc::gen::element<std::string>("1,Too slow\n", "2,Too slow\n", "1,Too dear\n")));
  const auto sorted_keys = [&] {
    std::string text = "score,text\n";
    for (const std::string& row : rows) text += row;
    std::vector<std::uint64_t> keys = Reading("a.csv", text).corpus.keys;
    std::ranges::sort(keys);
    return keys;
  };
  const std::vector<std::uint64_t> keys = sorted_keys();
  std::ranges::reverse(rows);
  RC_ASSERT(keys == sorted_keys());
  RC_ASSERT(keys.size() == rows.size() && std::ranges::adjacent_find(keys) == keys.end());
}

TEST(Reading, StopsWhenCancelled) {
  const ScratchFolder folder;
  EXPECT_THROW(read_corpus({.paths = {folder.write("a.txt", "Too slow\n")}}, {.cancelled = [] { return true; }}),
               Cancelled);
}

}  // namespace
}  // namespace conspect::test
