#include "judge/embedded_judge.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/parallel.h"
#include "base/vector_math.h"
#include "embed/encoders.h"

namespace conspect {

namespace {

constexpr std::size_t kMeanSample = 4000;

}  // namespace

EmbeddedJudge::EmbeddedJudge(const Encoder& encoder, const VectorFile& vectors, Monitor monitor)
    : encoder_(encoder),
      vectors_(vectors),
      monitor_(std::move(monitor)),
      mean_(mean_row(vectors.read(0, std::min(vectors.rows(), kMeanSample)))) {}

void EmbeddedJudge::centre(std::span<float> vector) const {
  // Zeros mean that the encoder could say nothing.
  if (dot(vector, vector) == 0) return;
  add_scaled(vector, mean_, -1);
  normalize(vector);
}

std::vector<Score> EmbeddedJudge::score(std::span<const Pairing> pairings) const {
  std::unordered_map<std::string_view, std::size_t> rows;
  std::vector<std::string_view> distinct;
  for (const Pairing& pairing : pairings) {
    for (const std::string_view sentence : pairing.summary) {
      if (rows.try_emplace(sentence, distinct.size()).second) distinct.push_back(sentence);
    }
  }
  Matrix sentences = encode_units(encoder_, distinct, monitor_);
  for (std::size_t row = 0; row < sentences.rows(); ++row) centre(sentences.row(row));

  std::vector<Score> scores(pairings.size());
  parallel_blocks(pairings.size(), 256, [&](std::size_t begin, std::size_t end) {
    check_cancelled(monitor_);
    for (std::size_t index = begin; index < end; ++index) {
      const Pairing& pairing = pairings[index];
      std::vector<float> summary(mean_.size());
      for (const std::string_view sentence : pairing.summary) add_scaled(summary, sentences.row(rows.at(sentence)));
      normalize(summary);
      Matrix text = vectors_.read(pairing.text, pairing.text + 1);
      centre(text.row(0));
      scores[index].value = dot(text.row(0), summary);
    }
  });
  return scores;
}

}  // namespace conspect
