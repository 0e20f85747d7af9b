#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "neural/subwords.h"

namespace conspect {

/// Text to token ids, equal to those of Hugging Face's `tokenizers` for the same tokenizer.json.
/// Safe to share among threads.
class Tokenizer {
 public:
  /// Throws `InputError`, naming the part, for a kind of tokenizer other than WordPiece and Unigram.
  explicit Tokenizer(const std::filesystem::path& tokenizer_json);
  /// From the file's content; the path serves only in errors.
  Tokenizer(const std::filesystem::path& tokenizer_json, std::string_view content);

  /// Without the opening and closing tokens, and never cut short.
  std::vector<Token> tokenize(std::string_view text) const;
  /// The tokens that enclose a sequence, such as [CLS] and [SEP]. T5 has no opening one.
  std::optional<std::uint32_t> opening_id() const { return opening_id_; }
  std::uint32_t closing_id() const { return closing_id_; }

  /// A token that is looked for as it stands, before the text is cut into words.
  struct AddedToken {
    std::string content;
    std::uint32_t id = 0;
    bool takes_space_before = false;
    bool takes_space_after = false;
  };

 private:
  std::unique_ptr<SubwordModel> model_;
  std::vector<AddedToken> in_raw_text_;  // longest first
  std::vector<AddedToken> in_normalized_text_;
  std::optional<std::uint32_t> opening_id_;
  std::uint32_t closing_id_ = 0;
};

}  // namespace conspect
