#pragma once

#include "neural/pieces.h"
#include "neural/subwords.h"

namespace conspect {

/// The settings of Hugging Face's BertNormalizer and WordPiece.
struct WordPieceOptions {
  bool clean_text = true;
  bool split_chinese = true;
  bool strip_accents = true;
  bool lowercase = true;
  std::string continuation_prefix = "##";
  std::size_t max_word_characters = 100;
  std::uint32_t unknown_id = 0;
};

/// BERT's tokenizer: words end at spaces and punctuation, and each is covered greedily by the longest pieces.
class WordPiece final : public SubwordModel {
 public:
  WordPiece(std::span<const Piece> pieces, WordPieceOptions options)
      : pieces_(pieces), options_(std::move(options)), continuation_(pieces_.find(options_.continuation_prefix)) {}

  std::string normalize(std::string_view text) const override;
  void split(std::string_view normalized, std::vector<Token>& tokens) const override;

 private:
  std::string normalize_ascii(std::string_view text) const;
  void split_word(std::string_view word, std::vector<Token>& tokens) const;

  PieceTrie pieces_;
  WordPieceOptions options_;
  /// Where the pieces that continue a word start.
  PieceTrie::Node continuation_;
};

}  // namespace conspect
