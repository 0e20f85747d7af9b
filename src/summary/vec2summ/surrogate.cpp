#include "summary/vec2summ/surrogate.h"

#include <algorithm>
#include <cmath>

#include "base/decompositions.h"
#include "base/indices.h"
#include "base/task.h"
#include "base/vector_math.h"

namespace conspect::vec2summ {

namespace {

constexpr float kRidge = 0.2F;
constexpr int kSweeps = 4;
constexpr float kLeastMass = 0.1F;

}  // namespace

Surrogate::Surrogate(const Phrasebook& book, Matrix vectors, const Monitor& monitor)
    : mean_(mean_row(vectors)), words_(book.entries().size(), vectors.columns()) {
  std::vector<std::size_t> counts;
  for (const Phrasebook::Entry& entry : book.entries()) {
    counts.push_back(entry.places.size());
    const float idf = std::log(1 + static_cast<float>(vectors.rows()) / static_cast<float>(counts.back()));
    masses_.push_back(idf * idf);
  }
  // By word: the sentences that have it, each with the weight that the word's vector has there.
  std::vector<SparseRow> uses(counts.size());
  for (std::uint32_t row = 0; row < vectors.rows(); ++row) {
    const Span sentence = book.sentences()[row];
    const std::span<const std::uint32_t> words = book.words().subspan(sentence.begin, sentence.size());
    const float weight = 1 / std::sqrt(mass_of(words));
    for (const std::uint32_t word : words) {
      if (uses[word].empty() || uses[word].back().column != row) uses[word].push_back({row, 0});
      uses[word].back().value += weight;
    }
    add_scaled(vectors.row(row), mean_, -1);
  }

  // Coordinate descent, the commonest words first; `vectors` holds what is still unexplained.
  const std::vector<std::uint32_t> order = best_first(counts);
  std::vector<float> change(vectors.columns());
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (const std::uint32_t word : order) {
      check_cancelled(monitor);
      float curvature = kRidge / masses_[word];
      std::ranges::fill(change, 0.0F);
      add_scaled(change, words_.row(word), -curvature);
      for (const auto [row, weight] : uses[word]) {
        add_scaled(change, vectors.row(row), weight);
        curvature += weight * weight;
      }
      scale(change, 1 / curvature);
      add_scaled(words_.row(word), change);
      for (const auto [row, weight] : uses[word]) add_scaled(vectors.row(row), change, -weight);
    }
  }
}

float Surrogate::mass_of(std::span<const std::uint32_t> words) const {
  float mass = 0;
  for (const std::uint32_t word : words) mass += masses_[word];
  return std::max(mass, kLeastMass);
}

std::vector<float> Surrogate::predict(std::span<const float> vector, std::span<const std::uint32_t> before,
                                      std::span<const std::uint32_t> lost,
                                      std::span<const std::uint32_t> gained) const {
  const float mass = mass_of(before);
  const float weight = 1 / std::sqrt(std::max(mass - mass_of(lost) + mass_of(gained), kLeastMass));
  const float kept = std::sqrt(mass) * weight;
  std::vector<float> after(vector.size());
  add_scaled(after, vector, kept);
  add_scaled(after, mean_, 1 - kept);
  for (const std::uint32_t word : lost) add_scaled(after, words_.row(word), -weight);
  for (const std::uint32_t word : gained) add_scaled(after, words_.row(word), weight);
  normalize(after);
  return after;
}

}  // namespace conspect::vec2summ
