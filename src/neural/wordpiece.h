#pragma once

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
  WordPiece(Vocabulary vocabulary, WordPieceOptions options)
      : vocabulary_(std::move(vocabulary)), options_(std::move(options)) {}

  std::string normalize(std::string_view text) const override;
  void split(std::string_view normalized, std::vector<Token>& tokens) const override;

 private:
  void split_word(std::string_view word, std::vector<Token>& tokens) const;

  Vocabulary vocabulary_;
  WordPieceOptions options_;
};

}  // namespace conspect
