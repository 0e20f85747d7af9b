#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "conspect/monitor.h"
#include "text/detection.h"
#include "text/words.h"

namespace conspect {

/// The start of a text, with its words.
struct SampledText {
  std::string_view text;
  std::vector<Word> words;
  bool capitalises_nouns = false;

  std::string_view spelling(std::size_t first, std::size_t last) const {
    return Span{words[first].span.begin, words[last].span.end}.in(text);
  }
  bool has_capital(std::size_t at) const { return is_upper(first_character(spelling(at, at))); }
  /// Whether only a space parts it from the word before.
  bool is_inside(std::size_t at) const { return gap_before(text, words, at) == " "; }
};

/// The first few thousand of `texts`, which should be distinct and in random order.
std::vector<SampledText> read_word_sample(std::span<const std::string_view> texts, const Languages& languages,
                                          const Monitor& monitor);

enum class Capitals {
  kOnNames,
  /// As in German.
  kOnNouns,
  /// On half the words, as in titles or in news full of names.
  kEverywhere,
  /// In a script without them, or texts that were put in lower case.
  kRare,
};

Capitals use_of_capitals(std::span<const SampledText> sample, const Languages& languages);

}  // namespace conspect
