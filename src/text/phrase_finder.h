#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/words.h"

namespace conspect {

/// Finds listed words and phrases among a text's words, in any inflection.
class PhraseFinder {
 public:
  struct Match {
    /// What the phrase was added with.
    std::uint32_t value = 0;
    /// 0 if there is no match.
    std::size_t words = 0;
  };

  /// A phrase that begins with "=" matches only where its first word is spelt so: "=caring" is not "care".
  void add(std::string_view phrase, const Language& language, std::uint32_t value);
  /// The longest phrase that `words`, of `text`, begin with; of equals, an exact one, and then the first added.
  Match at_start(std::span<const Word> words, std::string_view text) const;

 private:
  struct Entry {
    std::vector<Term> terms;
    std::string spelling;
    std::uint32_t value;
  };

  /// By the first term, in the order of precedence.
  std::unordered_map<Term, std::vector<Entry>> entries_;
};

}  // namespace conspect
