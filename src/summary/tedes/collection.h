#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/decompositions.h"
#include "text/words.h"

namespace conspect::tedes {

/// The sentences of a set of documents, as numbered stems. Whatever is counted over it is counted by weight: a
/// document of weight 3 stands for three equal ones.
class Collection {
 public:
  struct Stem {
    /// Its shortest form in the texts.
    std::string_view spelling;
    bool is_stop = false;
    bool is_number = false;
    /// The sentences that hold it; 0 for a stop word.
    double holders = 0;
  };

  struct Token {
    std::uint32_t stem = 0;
    Span span;
    /// Punctuation or the sentence's end follows.
    bool ends_phrase = false;
  };

  struct Line {
    std::uint32_t document = 0;
    double weight = 1;
    std::string_view text;
    std::vector<Token> tokens;
    /// How often it has each term, that is each stem but the stop words; in the order of the stems.
    SparseRow counts;
  };

  /// Adds a sentence, whose `text` must outlive this. A document's sentences come together, and share its weight.
  void add(std::uint32_t document, double weight, std::string_view text, std::span<const Word> words);

  const std::vector<Line>& sentences() const { return sentences_; }
  const std::vector<Stem>& stems() const { return stems_; }
  double weight() const { return weight_; }
  double weight_of(std::span<const std::uint32_t> sentences) const;
  /// The inverse sentence frequency of a term.
  double isf(std::uint32_t stem) const;
  /// A term in over 90% of the sentences, which tells no topic from another.
  bool is_everywhere(std::uint32_t stem) const { return stems_[stem].holders > 0.9 * weight_; }
  /// Counts of terms as tf-isf weights of unit length, without those that weigh nothing.
  SparseRow unit_tf_isf(SparseRow counts) const;
  /// What multiplies the limits that suit a few hundred sentences: 1 up to 300, and 1 more with each doubling.
  double growth() const;

 private:
  std::vector<Line> sentences_;
  std::vector<Stem> stems_;
  std::unordered_map<Term, std::uint32_t> numbers_;
  double weight_ = 0;
};

/// The size of collection that Carrot2's limits are taken to suit.
inline constexpr std::size_t kUsualSentences = 300;

/// One entry for each column, in order, with the sum of its values.
SparseRow summed_by_column(SparseRow entries);

}  // namespace conspect::tedes
