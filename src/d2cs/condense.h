#pragma once

#include <string>
#include <vector>

#include "llm/chat.h"
#include "summary/pool.h"

namespace conspect {

/// The ordinary texts that have more than `words` words.
std::vector<std::uint32_t> find_long_texts(const Texts& texts, std::size_t words);

/// The ordinary texts as D2CS reads them: the long ones condensed to at most `words`, by the language model if there
/// is one. Without it, or where its reply is no use, `coverage` chooses sentences.
class Condensed {
 public:
  Condensed(const Material& material, std::size_t words, Chat* chat);
  Condensed(const Condensed&) = delete;
  Condensed& operator=(const Condensed&) = delete;

  std::span<const std::string_view> texts() const { return texts_; }
  /// How many were long.
  std::size_t count() const { return short_forms_.size(); }

 private:
  std::vector<std::string> short_forms_;
  std::vector<std::string_view> texts_;
};

}  // namespace conspect
