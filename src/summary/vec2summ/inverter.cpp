#include "summary/vec2summ/inverter.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/parallel.h"
#include "base/vector_math.h"

namespace conspect::vec2summ {

namespace {

/// The distinct drafts, each with its vector. No text goes through the encoder twice.
std::vector<Hypothesis> measure(std::vector<Draft> drafts, const Encoder& encoder, std::span<const float> target,
                                Tried& tried, const Monitor& monitor) {
  std::vector<Hypothesis> hypotheses;
  std::unordered_set<std::string> seen;
  for (Draft& draft : drafts) {
    if (seen.insert(draft.text).second) hypotheses.push_back({std::move(draft)});
  }
  std::vector<std::string_view> untried;
  for (const Hypothesis& hypothesis : hypotheses) {
    if (!tried.contains(hypothesis.text)) untried.push_back(hypothesis.text);
  }
  Task task(without_progress(monitor), "", 0);
  const Matrix vectors = encoder.encode(untried, task);
  for (std::size_t row = 0; row < untried.size(); ++row) {
    tried.try_emplace(std::string(untried[row]), vectors.row(row).begin(), vectors.row(row).end());
  }
  for (Hypothesis& hypothesis : hypotheses) {
    hypothesis.vector = tried.at(hypothesis.text);
    const float lengths = std::sqrt(dot(target, target) * dot(hypothesis.vector, hypothesis.vector));
    hypothesis.cosine = lengths > 0 ? dot(target, hypothesis.vector) / lengths : 0;
  }
  return hypotheses;
}

Inversion invert_one(const Inverter& inverter, std::span<const float> target, const Vec2SummOptions& options,
                     const Monitor& monitor) {
  Tried tried;
  std::vector<Hypothesis> beam =
      measure(inverter.hypothesize(target, monitor), inverter.encoder(), target, tried, monitor);
  std::ranges::stable_sort(beam, std::greater(), &Hypothesis::cosine);
  beam.resize(std::min(beam.size(), options.beam));
  Inversion inversion{.first = beam.front()};
  for (std::size_t step = 0; step < options.steps; ++step) {
    std::vector<Hypothesis> next =
        measure(inverter.correct(target, beam, tried, monitor), inverter.encoder(), target, tried, monitor);
    std::ranges::stable_sort(next, {}, &Hypothesis::loss);
    next.resize(std::min(next.size(), options.beam));
    const bool is_settled = std::ranges::equal(next, beam, {}, &Hypothesis::tokens, &Hypothesis::tokens);
    beam = std::move(next);
    if (is_settled) break;
  }
  inversion.last = std::move(beam.front());
  inversion.encoder_passes = tried.size();
  return inversion;
}

}  // namespace

std::vector<Inversion> invert(const Inverter& inverter, MatrixView targets, const Vec2SummOptions& options,
                              Task& task) {
  std::vector<Inversion> inversions(targets.rows);
  parallel_for(targets.rows, [&](std::size_t row) {
    inversions[row] = invert_one(inverter, targets.row(row), options, task.monitor());
    task.advance();
  });
  return inversions;
}

}  // namespace conspect::vec2summ
