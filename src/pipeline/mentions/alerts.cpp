#include "pipeline/mentions/alerts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "base/corpus.h"
#include "base/indices.h"
#include "base/vector_math.h"

namespace conspect {

namespace {

constexpr std::size_t kMostAlerts = 50;
// So many places are kept for each concern, lest a common one crowd out the rest.
constexpr std::size_t kKeptPlaces = 5;
// The clauses that get a close look: so many, and one more for each so many texts.
constexpr std::size_t kFinalists = 300;
constexpr std::size_t kTextsPerFinalist = 1500;
constexpr std::size_t kFewestPerConcern = 10;
constexpr std::size_t kMostPassed = 1000;

/// The more text there is, the more clauses come near by chance.
float bar_for(const Texts& texts) {
  constexpr float kLittleBytes = 150'000;
  constexpr float kMostDoublings = 2;
  constexpr float kRisePerDoubling = 0.015F;
  std::size_t bytes = 0;
  for (const std::string_view text : texts.all()) bytes += text.size();
  const float doublings = std::log2(std::max(static_cast<float>(bytes) / kLittleBytes, 1.0F));
  return Watcher::kBar + kRisePerDoubling * std::min(doublings, kMostDoublings);
}

/// What a clause loses for saying much what several closer ones say: that is not rare, and is listed already.
float discount_echo(std::span<const float> vector, const Matrix& closer, const Encoders& encoders) {
  constexpr std::size_t kEchoes = 3;
  constexpr float kChanceCloseness = 0.3F;
  constexpr float kEchoWeight = 0.25F;
  std::vector<float> cosines(closer.rows());
  dot_each(closer, vector, cosines);
  float discount = 0;
  for (const std::uint32_t row : best_first(cosines, kEchoes))
    discount += kEchoWeight * std::max(encoders.closeness(cosines[row]) - kChanceCloseness, 0.0F);
  return discount;
}

/// The closest first, and one for each record.
std::vector<Alert> shortlist(std::vector<Alert> alerts, const Corpus& corpus) {
  std::ranges::sort(alerts, {}, [&](const Alert& alert) {
    return std::tuple(-alert.closeness, corpus.keys[alert.source.field.record], alert.source.start);
  });
  std::set<std::uint32_t> records;
  std::map<std::string_view, std::size_t> places;
  std::vector<std::pair<std::size_t, std::size_t>> claims;  // precedence, index
  for (std::size_t index = 0; index < alerts.size(); ++index) {
    if (records.insert(alerts[index].source.field.record).second)
      claims.emplace_back(std::min(places[alerts[index].concern]++, kKeptPlaces), index);
  }
  std::ranges::sort(claims);
  claims.resize(std::min(claims.size(), kMostAlerts));
  std::ranges::sort(claims, {}, &std::pair<std::size_t, std::size_t>::second);
  std::vector<Alert> kept;
  kept.reserve(claims.size());
  for (const auto& [precedence, index] : claims) kept.push_back(alerts[index]);
  return kept;
}

}  // namespace

Suspects::Suspects(const Material& material, const WatchModel& model, const Watcher& watcher)
    : material_(material),
      model_(model),
      watcher_(watcher),
      queues_(model.concerns.size()),
      quota_(std::max(kFewestPerConcern, (kFinalists + material.texts.size() / kTextsPerFinalist) /
                                             std::max<std::size_t>(queues_.size(), 1))) {}

void Suspects::offer(std::uint32_t record, Passage passage, Suspicion suspicion) {
  if (suspicion.score <= 0 || suspicion.score < queues_[suspicion.concern].floor) return;
  Queue& queue = queues_[suspicion.concern];
  queue.suspects.push_back({suspicion.score, passage, record});
  if (queue.suspects.size() >= 4 * quota_) trim_queue(queue);
}

/// Of the records that share a text, it keeps the one with the lowest key.
void Suspects::trim_queue(Queue& queue) const {
  const Corpus& corpus = material_.texts.corpus();
  std::ranges::sort(queue.suspects, {}, [&](const Suspect& one) {
    return std::tuple(-one.score, one.passage.text, one.passage.span.begin, corpus.keys[one.record]);
  });
  const auto is_repeat = [](const Suspect& one, const Suspect& next) { return one.passage == next.passage; };
  queue.suspects.erase(std::unique(queue.suspects.begin(), queue.suspects.end(), is_repeat), queue.suspects.end());
  if (queue.suspects.size() < quota_) return;
  queue.suspects.resize(quota_);
  queue.floor = queue.suspects.back().score;
}

void Suspects::report(std::vector<Alert>& alerts) {
  const Texts& texts = material_.texts;
  std::vector<Suspect> finalists;
  for (Queue& queue : queues_) {
    trim_queue(queue);
    std::ranges::copy(queue.suspects, std::back_inserter(finalists));
  }
  std::vector<std::string_view> clauses;
  clauses.reserve(finalists.size());
  for (const Suspect& finalist : finalists) clauses.push_back(texts[finalist.passage]);
  const Matrix vectors = encode_units(*material_.encoders.precise, clauses, material_.monitor);
  std::vector<float> scores;
  std::vector<std::uint32_t> concerns;
  for (std::size_t index = 0; index < finalists.size(); ++index) {
    check_cancelled(material_.monitor);
    const std::string_view whole = texts[finalists[index].passage.text];
    const Suspicion found = watcher_.examine(clauses[index], whole, texts.languages().of(whole), vectors.row(index));
    scores.push_back(found.score);
    concerns.push_back(found.concern);
  }
  const float bar = bar_for(texts);
  Matrix closer(0, vectors.columns());
  for (const std::uint32_t index : best_first(scores, kMostPassed)) {
    if (scores[index] < bar) break;
    const float score = scores[index] - discount_echo(vectors.row(index), closer, material_.encoders);
    closer.add_row(vectors.row(index));
    // An echo stays only if it is well above the bar by itself.
    if (std::midpoint(score, scores[index]) < bar) continue;
    alerts.push_back({texts.source_of(finalists[index].record, finalists[index].passage.span),
                      model_.concerns[concerns[index]].name, std::clamp(score, 0.0F, 1.0F)});
  }
  alerts = shortlist(std::move(alerts), texts.corpus());
}

}  // namespace conspect
