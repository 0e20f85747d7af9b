#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace conspect {

struct Token {
  std::uint32_t id = 0;
  /// The first token of a word, where a long text may be cut.
  bool starts_word = true;
};

/// The part of a tokenizer that differs between families of models.
class SubwordModel {
 public:
  virtual ~SubwordModel() = default;
  virtual std::string normalize(std::string_view text) const = 0;
  /// Appends the tokens of a normalised text.
  virtual void split(std::string_view normalized, std::vector<Token>& tokens) const = 0;
};

}  // namespace conspect
