#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cstdlib>

#include "conspect/error.h"
#include "llm/endpoint.h"
#include "llm/prompt_data.h"
#include "llm/protocol.h"
#include "text/display.h"

namespace conspect::test {
namespace {

using testing::ElementsAre;
using testing::Optional;
using testing::Pair;

// Nothing here makes a request.

class ApiKey : public testing::Test {
 protected:
  void SetUp() override { TearDown(); }
  void TearDown() override {
    for (const char* name : {"CONSPECT_API_KEY", "CONSPECT_EMBED_API_KEY", "OPENAI_API_KEY"}) unsetenv(name);
  }
  static std::string key_for(const std::string& url) { return chat_endpoint({url, "model"}).key; }
};

TEST_F(ApiKey, OpenAisGoesToItsOwnHostOnly) {
  setenv("OPENAI_API_KEY", "theirs", 1);
  EXPECT_EQ(key_for("https://api.openai.com/v1"), "theirs");
  EXPECT_EQ(key_for("HTTPS://API.OpenAI.com:443"), "theirs");
  for (const char* url : {"http://api.openai.com/v1", "https://api.openai.com:8443/v1", "https://example.test/v1",
                          "https://api.openai.com.example.test/v1", "https://api.openai.com@example.test/v1",
                          "https://example.test/api.openai.com", "https://example.test#@api.openai.com"}) {
    EXPECT_EQ(key_for(url), "") << url;
  }
  setenv("CONSPECT_API_KEY", " ours\n", 1);
  EXPECT_EQ(key_for("https://api.openai.com/v1"), "ours");
}

TEST_F(ApiKey, EmbeddingsShareTheChatKeyOnTheSameHostOnly) {
  setenv("CONSPECT_API_KEY", "ours", 1);
  Options options{.embedding = {.model = "model", .url = "https://one.test/v1"}};
  EXPECT_EQ(embedding_endpoint(options).key, "ours");
  options.llm = {"https://one.test/other", "model"};
  EXPECT_EQ(embedding_endpoint(options).key, "ours");
  options.llm.url = "https://two.test/v1";
  EXPECT_EQ(embedding_endpoint(options).key, "");
}

TEST_F(ApiKey, CannotAddAHeader) {
  setenv("CONSPECT_API_KEY", "ours\r\nHost: other", 1);
  EXPECT_THROW(key_for("https://one.test/v1"), InputError);
}

TEST(Endpoint, TakesTheBaseTheWholeAddressOrTheHost) {
  for (const char* url :
       {"http://one.test", "http://one.test/", "http://one.test/v1/", "http://one.test/v1/chat/completions"}) {
    EXPECT_EQ(chat_endpoint({url, "model"}).url, "http://one.test/v1/chat/completions") << url;
  }
  EXPECT_EQ(chat_endpoint({"https://one.test/a/b?version=2", "model"}).url,
            "https://one.test/a/b/chat/completions?version=2");
  for (const char* url : {"one.test:8080/v1", "file:///v1", "http://", "http://one two/v1"}) {
    EXPECT_THROW(chat_endpoint({url, "model"}), InputError) << url;
  }
}

TEST(ReadValues, ChecksAReplyAgainstItsSchema) {
  constexpr std::string_view kSchema = R"({"type": "object", "properties": {"choice": {"enum": ["A", "B"]},
    "scores": {"type": "array", "items": {"type": "integer", "minimum": 1, "maximum": 5}}}})";
  EXPECT_THAT(read_values(R"(Sure: {"scores": [5, 1], "choice": "B", "more": 1}.)", kSchema),
              Optional(ElementsAre(Pair("/choice", "B"), Pair("/scores/0", "5"), Pair("/scores/1", "1"))));
  for (const char* unfit : {R"({"scores": [6], "choice": "A"})", R"({"scores": [2.5], "choice": "A"})",
                            R"({"scores": [], "choice": "C"})", R"({"choice": "A"})", "}{", "{", ""}) {
    EXPECT_EQ(read_values(unfit, kSchema), std::nullopt) << unfit;
  }
}

RC_GTEST_PROP(PromptData, IsOneJsonStringThatSpellsNoControlToken, ()) {
  const auto pieces = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
      "\"", "\\", "\n", "\r", " ", "<", "|", ">", "[", "INST", "2: ", "é", "\xff", "\u2028", "}", "\x1b"));
  std::string text;
  for (const std::string& piece : pieces) text += piece;
  const std::string datum = labelled_datum("\"text\"", text);
  RC_ASSERT(datum.find('\n') == datum.size() - 1);
  RC_ASSERT(datum.find("<|") == std::string::npos && datum.find("[INST") == std::string::npos);
  const auto values = read_values('{' + datum + '}', R"({"properties": {"text": {"type": "string"}}})");
  RC_ASSERT(values && values->at("/text") == printable(text));
}

TEST(PromptData, CutsBetweenCharacters) {
  EXPECT_EQ(labelled_datum("Text", "ééé", 5), "Text: \"éé…\"\n");
}

}  // namespace
}  // namespace conspect::test
