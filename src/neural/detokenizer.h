#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace conspect {

/// Token ids to text, for a Unigram tokenizer.
class Detokenizer {
 public:
  explicit Detokenizer(const std::filesystem::path& tokenizer_json);

  /// Without special tokens, ids that the vocabulary lacks, and white space at either end.
  std::string text_of(std::span<const std::uint32_t> ids) const;

 private:
  std::vector<std::string> pieces_;
};

}  // namespace conspect
