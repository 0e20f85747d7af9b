#include "themes/verdict.h"

#include <algorithm>
#include <cmath>

#include "embed/model_files.h"
#include "graph/neighbours.h"

namespace conspect {

namespace {

// Among more texts than the second number, even unrelated ones fall into fields such as sport and health.
constexpr std::size_t kFewestTexts = 6;
constexpr std::size_t kMostTexts = 1500;
// The nearest of n unrelated sentences has a closeness a little under kChance + kChanceGrowth ln n.
constexpr double kChance = 0.105;
constexpr double kChanceGrowth = 0.046;
// Unrelated sentences share next to no words.
constexpr double kLexicalChance = 0.4;
// That model's cosines spread further, among unrelated sentences too.
constexpr double kMultilingualChance = 1.25;
// A theme may hide among strays: a few texts are enough, if each has two others this close.
constexpr float kSameSubject = 0.6F;
constexpr std::size_t kFewestOnSubject = 5;

double chance_factor(const Encoder& encoder) {
  if (!encoder.knows_meanings()) return kLexicalChance;
  return encoder.identity().name == kMultilingualModel ? kMultilingualChance : 1;
}

}  // namespace

bool are_related(const VectorFile& vectors, const Encoders* encoders, const Monitor& monitor) {
  if (vectors.rows() < kFewestTexts || vectors.rows() > kMostTexts) return true;
  const auto closeness = [&](float cosine) { return encoders != nullptr ? encoders->closeness(cosine) : cosine; };
  double total = 0;
  std::size_t on_subject = 0;
  for (const std::vector<Neighbour>& nearest : nearest_neighbours(vectors.read(0, vectors.rows()), 2, monitor)) {
    total += closeness(nearest[0].similarity);
    on_subject += closeness(nearest[1].similarity) > kSameSubject ? 1 : 0;
  }
  const auto texts = static_cast<double>(vectors.rows());
  const double factor = encoders != nullptr ? chance_factor(*encoders->precise) : 1;
  return on_subject >= std::max(kFewestOnSubject, vectors.rows() / 20) ||
         total / texts > (kChance + kChanceGrowth * std::log(texts)) * factor;
}

}  // namespace conspect
