#pragma once

#include <span>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/sparse.h"
#include "conspect/monitor.h"
#include "text/detection.h"
#include "text/words.h"

namespace conspect {

/// The start of a text, with its words.
struct SampledText {
  std::string_view text;
  std::vector<Word> words;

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
  /// As in German, or in titles.
  kOnNouns,
  /// In a script without them, or texts that were put in lower case.
  kRare,
};

Capitals use_of_capitals(std::span<const SampledText> sample, const Languages& languages);

/// What a sample says apart from some names.
class OtherWords {
 public:
  /// The `likeness` up to which a name goes with no subject.
  static constexpr double kMostLikeness = 1.6;

  OtherWords(std::span<const SampledText> sample, const std::unordered_set<Term>& names);

  /// The mean cosine among two or more texts, by tf-idf, as a multiple of their mean cosine to the other texts.
  double likeness(std::span<const std::uint32_t> texts) const;

 private:
  std::vector<SparseRow> rows_;
  std::vector<double> total_;
};

}  // namespace conspect
