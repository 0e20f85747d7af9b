#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "text/words.h"

namespace conspect {

/// What word lists can tell of a clause's tone. src/text/lists/tone-en.txt explains the lists.
struct Leaning {
  /// Praise less complaint. A plain word of either counts 1, and negation turns it.
  float feeling = 0;
  /// 1 for "I support" or "should be allowed", -1 for "should be banned" or "should not be allowed"; else 0.
  float side = 0;
  /// 1 for "should" or "needs to", -1 for "should not" or "should stop"; else 0.
  float proposal = 0;
  /// "I wish", "please add", "would be better".
  bool asks = false;
};

/// `words` are those of `text`.
Leaning read_leaning(std::string_view text, std::span<const Word> words, const Language& language);

/// By word: whether it takes a side, or is part of a phrase that does.
std::vector<bool> find_partial_words(std::string_view text, std::span<const Word> words, const Language& language);

}  // namespace conspect
