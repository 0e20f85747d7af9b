#pragma once

#include <optional>

#include "neural/pieces.h"
#include "neural/subwords.h"

namespace conspect {

/// SentencePiece's table of character replacements, applied as Hugging Face's "Precompiled" normaliser does:
/// by grapheme, which differs from SentencePiece itself on some odd text.
class CharacterMap {
 public:
  /// An empty table changes nothing. Throws `InputError` for a damaged one.
  explicit CharacterMap(std::string_view base64);

  std::string apply(std::string_view text) const;

 private:
  void append_grapheme(std::string_view grapheme, std::string& mapped) const;
  /// What the shortest prefix of `text` that the table holds is replaced by.
  std::optional<std::string_view> find(std::string_view text) const;

  std::vector<std::uint32_t> trie_;  // a double array in the layout of darts-clone
  std::string replacements_;         // each ends with a zero byte
};

struct UnigramOptions {
  std::uint32_t unknown_id = 0;
  /// Whether all white space ends a word, or only spaces, each of which then starts one.
  bool splits_on_white_space = true;
  /// With the latter: whether a run of spaces counts as one.
  bool merges_spaces = false;
};

/// The tokenizer of multilingual models (Kudo, 2018): each word is cut into its likeliest sequence of pieces.
class Unigram final : public SubwordModel {
 public:
  /// `scores` holds each id's log probability.
  Unigram(std::span<const Piece> pieces, std::vector<double> scores, CharacterMap characters, UnigramOptions options);

  std::string normalize(std::string_view text) const override;
  void split(std::string_view normalized, std::vector<Token>& tokens) const override;

 private:
  void split_word(std::string_view bare_word, std::vector<Token>& tokens) const;

  PieceTrie pieces_;
  std::vector<double> scores_;
  CharacterMap characters_;
  UnigramOptions options_;
  double unknown_score_ = 0;
};

}  // namespace conspect
