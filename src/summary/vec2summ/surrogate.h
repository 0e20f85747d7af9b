#pragma once

#include "base/matrix.h"
#include "summary/vec2summ/phrasebook.h"

namespace conspect::vec2summ {

/// Foresees what an edit does to a text's vector, so that the encoder need read only the likely ones.
///
/// A unit vector is taken as mean + Σ x(w) / √mass, where each word w has a vector x(w), and adds its squared idf to
/// the mass. The words' vectors are fitted to the sentences' by ridge regression, which costs the encoder nothing.
class Surrogate {
 public:
  /// `vectors` are those of the book's sentences, at unit length.
  Surrogate(const Phrasebook& book, Matrix vectors, const Monitor& monitor);

  /// By entry of the book.
  const Matrix& word_vectors() const { return words_; }
  std::span<const float> masses() const { return masses_; }

  /// The unit vector of a text that had the words `before` and the unit `vector`, and loses and gains some.
  std::vector<float> predict(std::span<const float> vector, std::span<const std::uint32_t> before,
                             std::span<const std::uint32_t> lost, std::span<const std::uint32_t> gained) const;
  /// Never 0.
  float mass_of(std::span<const std::uint32_t> words) const;
  std::span<const float> mean() const { return mean_; }

 private:
  std::vector<float> mean_;
  std::vector<float> masses_;
  Matrix words_;
};

}  // namespace conspect::vec2summ
