#include "input/reading.h"

namespace conspect::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Json, FindsTheRecordsInEveryUsualShape) {
  for (
      const char* text :
      {R"([{"n": 1, "why": "Too slow"}, {"why": "Too dear", "n": 2}])",
       "{\"why\": \"Too slow\"}\r\n\r\n{\"why\": \"Too dear\"}",
       "{\n \"why\": \"Too slow\"\n},\n{\n \"why\": \"Too dear\",\n}\n", "// export\n[\"Too slow\", \"Too dear\",]",
       R"({"about": "All our reviews for the year", "data": {"edges": [{"node": {"why": "Too slow"}}, {"node": {"why": "Too dear"}}]}})",
       "{\"page\": 1, \"data\": [{\"why\": \"Too slow\"}]}\n{\"page\": 2, \"data\": [{\"why\": \"Too dear\"}]}",
       R"({"r1": {"why": "Too slow"}, "r2": {"why": "Too dear"}})",
       R"({"reviews": ["Too slow", "Too dear"], "count": 2})", R"({"n": [1, 2], "why": ["Too slow", "Too dear"]})",
       R"({"n": {"0": 1, "1": 2}, "why": {"0": "Too slow", "1": "Too dear"}})",
       R"({"columns": ["n", "why"], "index": [0, 1], "data": [[1, "Too slow"], [2, "Too dear"]]})",
       R"({"range": "A1:B3", "values": [["n", "why"], ["1", "Too slow"], ["2", "Too dear"]]})"}) {
    EXPECT_EQ(Reading("a.json", text).texts(), (Cells{"Too slow", "Too dear"})) << text;
  }
}

TEST(Json, NamesColumnsByDottedPaths) {
  const Reading reading("a",
                        R"({"items": [{"id": 7, "user": {"name": "Ann"}, "tags": ["a", "b"], "body": "It broke again",
                                            "score": 1.50, "open": true, "due": null}]})",
                        {.text = {"body"}});
  EXPECT_EQ(reading.text_name(), "items[].body");
  EXPECT_EQ(reading.column("items[].user.name"), Cells{"Ann"});
  EXPECT_EQ(reading.column("tags[]"), Cells{"a; b"});
  EXPECT_EQ(reading.column("score"), Cells{"1.50"});
  EXPECT_EQ(reading.column("open"), Cells{"true"});
  EXPECT_EQ(reading.column("due"), Cells{""});
  EXPECT_EQ(reading.corpus.ids, Cells{"7"});
}

TEST(Json, NestedRecordsInheritFromTheirHolders) {
  const char* text = R"([{"reviews": [{"text": "It boils fast"}, {"text": "The lid fell off"}], "product": "Kettle"},
                         {"product": "Lamp", "reviews": [{"text": "Far too dim"}]}])";
  const Reading reading("a.json", text);
  EXPECT_EQ(reading.texts(), (Cells{"It boils fast", "The lid fell off", "Far too dim"}));
  EXPECT_EQ(reading.column("product"), (Cells{"Kettle", "Kettle", "Lamp"}));
  EXPECT_EQ(Reading("a.json", text, {.text = {"product"}}).texts(), (Cells{"Kettle", "Lamp"}));
}

TEST(Json, OneObjectIsOneRecord) {
  EXPECT_EQ(Reading("a.jsonl", R"({"id": 1, "text": "Too slow", "tags": ["a b", "c d"]})").texts(), Cells{"Too slow"});
}

TEST(Json, ForgivesWhatPythonAndCutTweetsLeave) {
  const Reading reading("a.jsonl", R"({"text": "NaN \ud83d\ude00 \\ud83d cut \ud83d", "n": NaN, "m": -Infinity})");
  EXPECT_EQ(reading.texts(), Cells{"NaN 😀 \\ud83d cut \uFFFD"});
  EXPECT_EQ(reading.column("n"), Cells{""});
}

TEST(Json, AFaultIsRefusedWithItsLine) {
  EXPECT_THAT(refusal("a.jsonl", "{\"text\": \"a\"}\n{\"text\": oops}\n"),
              AllOf(HasSubstr("line 2"), HasSubstr("not valid")));
  EXPECT_THAT(refusal("a.json", "[{\"text\": \"a\"},\n{\"text\": \"b"),
              AllOf(HasSubstr("line 2"), HasSubstr("cut short")));
  EXPECT_THAT(refusal("a.json", "[]"), HasSubstr("no records"));
  EXPECT_THAT(refusal("a.json", R"({"total": 0, "next": "none left here", "items": []})"), HasSubstr("no records"));
}

TEST(Json, DepthHasALimit) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + "\"deep down\"" + std::string(depth, ']');
  };
  EXPECT_EQ(Reading("a.json", nested(100)).texts(), Cells{"deep down"});
  EXPECT_THAT(refusal("a.json", nested(101)), HasSubstr("limit of 100"));
}

TEST(Json, TextThatOpensWithABracketIsNotJson) {
  EXPECT_EQ(Reading("a.txt", "[urgent] It broke\n{name} was rude\n").texts(),
            (Cells{"[urgent] It broke", "{name} was rude"}));
}

}  // namespace
}  // namespace conspect::test
