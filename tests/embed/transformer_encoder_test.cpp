#include "embed/transformer_encoder.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <fstream>

#include "base/parallel.h"
#include "base/vector_math.h"
#include "neural/model_json.h"
#include "support/files.h"

namespace conspect {
namespace {

TEST(Windows, AreTheFewestThatCoverTheTokens) {
  EXPECT_TRUE(rc::check([](const std::vector<bool>& starts_word) {
    const auto capacity = *rc::gen::inRange<std::size_t>(1, 40);
    std::vector<Token> tokens(starts_word.size());
    for (std::size_t at = 0; at < tokens.size(); ++at) tokens[at].starts_word = starts_word[at];
    const std::vector<Span> windows = cut_into_windows(tokens, capacity);
    RC_ASSERT(windows.size() == std::max<std::size_t>(1, (tokens.size() + capacity - 1) / capacity));
    std::size_t end = 0;
    for (const Span window : windows) {
      RC_ASSERT(window.begin == end && window.size() <= capacity && (window.size() > 0 || tokens.empty()));
      end = window.end;
    }
    RC_ASSERT(end == tokens.size());
  }));
}

TEST(Windows, EndBetweenWords) {
  std::vector<Token> tokens(12);
  tokens[6].starts_word = false;
  EXPECT_EQ(cut_into_windows(tokens, 10), (std::vector<Span>{{0, 5}, {5, 12}}));
}

/// The default models against what `bench/reference.py --record` saved. `make test` downloads the English one.
class DefaultModel : public testing::TestWithParam<std::string_view> {
 protected:
  void SetUp() override {
    const std::string name(GetParam());
    if (!is_downloaded(name)) GTEST_SKIP() << "run: conspect models download " << name;
    for (const Json& each : Json::parse(std::ifstream(test::source_file("tests/embed/reference.json")))) {
      if (each["model"] == name) cases_.push_back({each["text"], each["ids"], each["vector_start"]});
    }
    ASSERT_FALSE(cases_.empty());
    for (const Case& each : cases_) texts_.push_back(each.text);
  }

  static TransformerEncoder open(std::optional<ByteKernel> kernel) {
    return {open_model(std::string(GetParam()), {}), kernel};
  }

  static Matrix encode(const Encoder& encoder, std::span<const std::string_view> texts) {
    Task task({}, "", 0);
    return encoder.encode(texts, task);
  }

  struct Case {
    std::string text;
    std::vector<std::uint32_t> ids;
    std::vector<float> vector_start;
  };
  std::vector<Case> cases_;
  std::vector<std::string_view> texts_;
};

INSTANTIATE_TEST_SUITE_P(Both, DefaultModel, testing::Values(kEnglishModel, kMultilingualModel),
                         [](const auto& model) { return model.index == 0 ? "English" : "Multilingual"; });

TEST_P(DefaultModel, GivesTheReferencesIdsAndVectors) {
  const TransformerEncoder encoder = open(std::nullopt);
  const Matrix vectors = encode(encoder, texts_);
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    const Case& each = cases_[index];
    std::vector<std::uint32_t> ids;
    for (const Token& token : encoder.tokenize(each.text)) ids.push_back(token.id);
    EXPECT_EQ(ids, each.ids) << each.text;
    if (ids.size() > encoder.window()) continue;  // the reference cuts it short
    for (std::size_t at = 0; at < each.vector_start.size(); ++at) {
      EXPECT_NEAR(vectors.row(index)[at], each.vector_start[at], 5e-5) << each.text;
    }
  }
}

TEST_P(DefaultModel, BytesStayCloseToFloats) {
  if (!fastest_byte_kernel()) GTEST_SKIP() << "this processor multiplies no bytes";
  Matrix exact = encode(open(std::nullopt), texts_);
  normalize_rows(exact);
  for (const ByteKernel kernel : {ByteKernel::kLibrary, ByteKernel::kShortSums, ByteKernel::kDots}) {
    if (!can_run(kernel)) continue;
    Matrix rounded = encode(open(kernel), texts_);
    normalize_rows(rounded);
    EXPECT_GT(dot(exact.values(), rounded.values()) / static_cast<float>(exact.rows()), 0.99);
  }
}

TEST_P(DefaultModel, AVectorDependsOnNeitherItsBatchNorTheThreads) {
  for (const auto kernel : {std::optional<ByteKernel>(), fastest_byte_kernel()}) {
    const TransformerEncoder encoder = open(kernel);
    const ThreadLimit several(3);
    const Matrix together = encode(encoder, texts_);
    for (std::size_t text = 0; text < texts_.size(); ++text) {
      EXPECT_TRUE(std::ranges::equal(encode(encoder, std::span(texts_).subspan(text, 1)).row(0), together.row(text)));
    }
  }
}

TEST_P(DefaultModel, TokensGiveTheTextsVectorsAndCountAsProgress) {
  const TransformerEncoder encoder = open(fastest_byte_kernel());
  std::vector<std::vector<Token>> sequences;
  double tokens = 0, done = 0;
  for (const std::string_view text : texts_) {
    tokens += static_cast<double>(sequences.emplace_back(encoder.tokenize(text)).size());
  }
  Task task({.progress = [&](std::string_view /*stage*/, double fraction) { done = fraction; }}, "", 2 * tokens);
  EXPECT_TRUE(encoder.encode_tokens(sequences, task) == encode(encoder, texts_));
  EXPECT_NEAR(done, 0.5, 1e-6);
  EXPECT_EQ(encode(encoder, {}).rows(), 0);
}

}  // namespace
}  // namespace conspect
