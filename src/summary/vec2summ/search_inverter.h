#pragma once

#include "summary/vec2summ/edits.h"
#include "summary/vec2summ/inverter.h"
#include "summary/vec2summ/ngram_model.h"

namespace conspect::vec2summ {

/// Inverts any encoder by search. Its first guesses are the nearest sentences of a phrasebook, and it corrects them
/// with that book's clauses, phrases and words. Perplexity is under an n-gram model of the same book.
class SearchInverter final : public Inverter {
 public:
  /// The most drafts that the encoder reads: first guesses (or the beam, if that is wider), and then for each
  /// hypothesis in each step.
  static constexpr std::size_t kFirstGuesses = 16;
  static constexpr std::size_t kCorrections = 18;
  static constexpr double kLambda = 0.1;

  /// `vectors` are those of the book's sentences, at unit length; a student's will do. No draft has more than
  /// `most_words`. The book and the encoder must outlive this.
  SearchInverter(const Phrasebook& book, Matrix vectors, const Encoder& encoder, const Vec2SummOptions& options,
                 std::size_t most_words, const Monitor& monitor);

  const Encoder& encoder() const override { return encoder_; }
  std::vector<Draft> hypothesize(std::span<const float> target, const Monitor& monitor) const override;
  /// The beam's own texts are among the drafts, so the loss never rises.
  std::vector<Draft> correct(std::span<const float> target, std::span<const Hypothesis> beam, const Tried& tried,
                             const Monitor& monitor) const override;

 private:
  struct Candidate;

  std::vector<std::uint32_t> words_of(std::span<const std::uint32_t> places) const;
  float penalty(std::span<const std::uint32_t> places) const;
  bool repeats(const Edit& edit, std::span<const std::uint32_t> text) const;
  std::vector<Candidate> foresee(const Hypothesis& parent, std::span<const float> target) const;

  const Phrasebook& book_;
  const Encoder& encoder_;
  Matrix vectors_;
  Surrogate surrogate_;
  NgramModel language_;
  double lambda_;
  std::size_t beam_;
  std::size_t most_words_;
};

/// A sentence of the book, with its stop.
std::vector<std::uint32_t> sentence_places(const Phrasebook& book, std::size_t sentence);

}  // namespace conspect::vec2summ
