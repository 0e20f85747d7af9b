#include "neural/tokenizer.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <set>

#include "base/files.h"
#include "conspect/error.h"
#include "neural/pieces.h"
#include "neural/unigram.h"
#include "support/files.h"
#include "support/model_files.h"

namespace conspect {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Ids = std::vector<std::uint32_t>;

/// One of the small tokenizers that also seed the fuzzer, with `from` replaced by `to`.
Tokenizer tokenizer_of(const std::string& kind, std::string_view from = "", std::string_view to = "") {
  std::string json(MappedFile(test::source_file("tests/fuzz/seeds/tokenizer/" + kind)).bytes());
  return {"tokenizer.json", json.replace(json.find(from), from.size(), to)};
}

Ids ids_of(const Tokenizer& tokenizer, std::string_view text) {
  Ids ids;
  for (const Token& token : tokenizer.tokenize(text)) ids.push_back(token.id);
  return ids;
}

std::string refusal(const std::string& kind, std::string_view from, std::string_view to) {
  try {
    tokenizer_of(kind, from, to);
  } catch (const InputError& error) {
    return error.what();
  }
  return "none";
}

rc::Gen<std::string> short_word() {
  return rc::gen::resize(5, rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::element('a', 'b', 'c'))));
}

TEST(PieceTrie, FindsItsPiecesAndNoOthers) {
  EXPECT_TRUE(rc::check([] {
    const auto words = *rc::gen::container<std::vector<std::string>>(short_word());
    std::vector<Piece> pieces;
    pieces.reserve(words.size());
    std::map<std::string, std::uint32_t> expected;
    for (const std::string& word : words) pieces.push_back({word, expected[word] = pieces.size()});
    const PieceTrie trie(pieces);
    const std::string word = *short_word();
    const PieceTrie::Node node = trie.find(word);
    RC_ASSERT((node == PieceTrie::kNone ? node : trie.id(node)) ==
              (expected.contains(word) ? expected[word] : PieceTrie::kNone));
  }));
}

TEST(WordPiece, TakesTheLongestPiecesAndMarksWhereWordsStart) {
  const Tokenizer tokenizer = tokenizer_of("wordpiece");
  EXPECT_THAT(ids_of(tokenizer, "Unáble, unables\t茶un"), ElementsAre(6, 9, 6, 8, 10, 4));
  const std::vector<Token> tokens = tokenizer.tokenize("unas un");
  ASSERT_EQ(tokens.size(), 3);
  EXPECT_TRUE(tokens[0].starts_word && !tokens[1].starts_word && tokens[2].starts_word);
  EXPECT_EQ(tokenizer.opening_id(), 1);
  EXPECT_EQ(tokenizer.closing_id(), 2);
}

TEST(WordPiece, AWordThatIsUncoveredOrTooLongIsOneUnknown) {
  EXPECT_THAT(ids_of(tokenizer_of("wordpiece"), "unablex unablesss unablessss"), ElementsAre(0, 6, 8, 8, 8, 0));
}

TEST(WordPiece, FollowsTheNormalizersSettings) {
  EXPECT_THAT(ids_of(tokenizer_of("wordpiece"), "U\x01n u\u200bn ún"), ElementsAre(4, 4, 4));
  const Tokenizer cased = tokenizer_of("wordpiece", R"("lowercase": true)", R"("lowercase": false)");
  EXPECT_THAT(ids_of(cased, "Un un"), ElementsAre(0, 4));
  EXPECT_THAT(ids_of(cased, "ún un"), ElementsAre(0, 4));
}

TEST(Tokenizer, FindsAddedTokensInRawOrNormalisedText) {
  EXPECT_THAT(ids_of(tokenizer_of("wordpiece"), "un[MASK]un [mask] <NEW>"), ElementsAre(4, 3, 4, 0, 0, 0, 11));
}

TEST(Unigram, MarksWordsAndJoinsUnknownCharacters) {
  const Tokenizer tokenizer = tokenizer_of("unigram");
  EXPECT_THAT(ids_of(tokenizer, " ab\n b  axyzb"), ElementsAre(8, 4, 6, 7, 3, 6));
  EXPECT_EQ(tokenizer.closing_id(), 2);
}

TEST(Unigram, WithoutTheWhiteSpaceSplitterEachSpaceStartsAWord) {
  const Tokenizer tokenizer = tokenizer_of("unigram", R"({"type": "WhitespaceSplit"},)", "");
  EXPECT_THAT(ids_of(tokenizer, "a   b\na "), ElementsAre(7, 4, 6, 3, 5, 4));
  EXPECT_THAT(ids_of(tokenizer, "a <mask>"), ElementsAre(7, 9));
}

TEST(Unigram, BreaksATieAsHuggingFaceDoes) {
  // Read exactly, the two splits would tie, and the single piece would win.
  const Tokenizer tokenizer = tokenizer_of("unigram", R"(["b", -3], ["▁a", -4], ["▁ab", -6])",
                                           R"(["b", -5.123456954956055], ["▁a", -4], ["▁ab", -9.123456954956055])");
  EXPECT_THAT(ids_of(tokenizer, "ab"), ElementsAre(7, 6));
}

double best_score(std::string_view word, const std::vector<Piece>& pieces, const std::vector<double>& scores) {
  double best = word.empty() ? 0 : -1e9;
  for (const Piece& piece : pieces) {
    if (!word.starts_with(piece.text)) continue;
    best = std::max(best, scores[piece.id] + best_score(word.substr(piece.text.size()), pieces, scores));
  }
  return best;
}

TEST(Unigram, FindsTheLikeliestOfAllSplits) {
  EXPECT_TRUE(rc::check([] {
    auto texts = *rc::gen::container<std::vector<std::string>>(short_word());
    std::set<std::string> distinct{"▁", "▁a", "a", "b", "c"};
    distinct.insert(texts.begin(), texts.end());
    std::vector<Piece> pieces;
    std::vector<double> scores;
    for (const std::string& text : distinct) {
      pieces.push_back({text, static_cast<std::uint32_t>(pieces.size())});
      scores.push_back(-*rc::gen::inRange(1, 30));
    }
    const std::string word = *short_word() + *short_word();
    std::vector<Token> tokens;
    Unigram(pieces, scores, CharacterMap(""), {.unknown_id = 9999}).split(word, tokens);
    std::string joined;
    double score = 0;
    for (const Token& token : tokens) {
      joined += pieces.at(token.id).text;
      score += scores[token.id];
    }
    RC_ASSERT(joined == "▁" + word);
    RC_ASSERT(score == best_score(joined, pieces, scores));
  }));
}

TEST(CharacterMap, ReplacesShortGraphemesWholeAndLongOnesByCharacter) {
  const CharacterMap map(test::to_base64(test::character_table({{"ﬁ", "fi"}, {"e\u0301", "é"}, {"\x01", ""}})));
  EXPECT_EQ(map.apply("ﬁne\x01 cafe\u0301 e"), "fine café e");
  // As in Hugging Face's, the first match takes a grapheme of under six bytes, accent and all.
  EXPECT_EQ(map.apply("ﬁ\u0301"), "fi");
  EXPECT_EQ(map.apply("ﬁ\u0301\u0301"), "fi\u0301\u0301");
}

TEST(CharacterMap, RefusesADamagedTable) {
  const std::string table = test::character_table({{"a", "b"}});
  for (const std::string& damaged :
       {std::string("not base64!"), std::string("AA=="), test::to_base64(table.substr(0, 99))}) {
    EXPECT_THROW(CharacterMap{damaged}, InputError);
  }
}

TEST(Tokenizer, RefusesWhatItWouldGetWrongByName) {
  EXPECT_THAT(refusal("unigram", R"("Unigram", "unk_id": 3)", R"("BPE")"), HasSubstr(R"(model "BPE")"));
  EXPECT_THAT(refusal("unigram", "WhitespaceSplit", "Digits"), HasSubstr(R"(pre-tokenizer "Digits")"));
  EXPECT_THAT(refusal("unigram", R"("replacement": "▁")", R"("replacement": "_")"), HasSubstr("Metaspace"));
  EXPECT_THAT(refusal("unigram", "Precompiled", "NFKC"), HasSubstr(R"(normalizer "NFKC")"));
  EXPECT_THAT(refusal("wordpiece", "BertPreTokenizer", "ByteLevel"), HasSubstr("ByteLevel"));
  EXPECT_THAT(refusal("wordpiece", R"("single_word": false)", R"("single_word": true)"), HasSubstr("whole words"));
  EXPECT_THAT(refusal("wordpiece", "vocab", "words"), HasSubstr("tokenizer.json is damaged"));
}

}  // namespace
}  // namespace conspect
