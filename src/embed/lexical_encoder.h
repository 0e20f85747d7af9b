#pragma once

#include <unordered_map>

#include "base/decompositions.h"
#include "embed/encoder.h"
#include "text/detection.h"
#include "text/words.h"

namespace conspect {

inline constexpr std::string_view kLexicalModel = "lexical";

/// Latent semantic analysis: tf-idf over stems, reduced by a truncated SVD. It is learnt from the corpus itself,
/// and needs no model.
class LexicalEncoder final : public Encoder {
 public:
  /// Learns from the first of `texts`, which should be distinct and in random order. `languages` must outlive it.
  LexicalEncoder(std::span<const std::string_view> texts, const Languages& languages, const Monitor& monitor);
  LexicalEncoder(TermTable table, const Languages& languages);

  EncoderIdentity identity() const override;
  std::size_t dimensions() const override { return table_.vectors.columns(); }
  const TermTable* learnt() const override { return &table_; }
  bool knows_meanings() const override { return false; }
  Matrix encode(std::span<const std::string_view> texts, Task& task) const override;

 private:
  std::vector<Term> terms_of(std::string_view text) const;
  /// Of unit length.
  SparseRow weigh(const std::vector<Term>& terms) const;

  const Languages& languages_;
  std::unordered_map<Term, std::uint32_t> columns_;
  TermTable table_;
};

}  // namespace conspect
