#include "pipeline/alerts.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace conspect {

namespace {

constexpr std::size_t kMostAlerts = 50;
// So many places are kept for each concern, lest a common one crowd out the rest.
constexpr std::size_t kKeptPlaces = 5;
// The clauses that get a close look: so many, and one more for each so many texts.
constexpr std::size_t kFinalists = 300;
constexpr std::size_t kTextsPerFinalist = 1500;
constexpr std::size_t kFewestPerConcern = 10;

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
  const auto repeats = std::ranges::unique(queue.suspects, {}, &Suspect::passage);
  queue.suspects.erase(repeats.begin(), repeats.end());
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
  for (std::size_t index = 0; index < finalists.size(); ++index) {
    check_cancelled(material_.monitor);
    const Suspect& finalist = finalists[index];
    const Language& language = texts.languages().of(texts[finalist.passage.text]);
    const Suspicion found = watcher_.examine(clauses[index], language, vectors.row(index));
    if (found.score < Watcher::kBar) continue;
    alerts.push_back({texts.source_of(finalist.record, finalist.passage.span), model_.concerns[found.concern].name,
                      std::min(found.score, 1.0F)});
  }
  alerts = shortlist(std::move(alerts), texts.corpus());
}

}  // namespace conspect
