#include "summary/tedes/centroids.h"

#include <unordered_set>

#include "base/hash.h"
#include "base/indices.h"
#include "base/task.h"

namespace conspect::tedes {

namespace {

std::uint64_t wording_of(const Collection::Line& sentence) {
  std::uint64_t hash = sentence.tokens.empty() ? hash_bytes(sentence.text) : 0;
  for (const Collection::Token& token : sentence.tokens) hash = hash_pair(hash, token.stem);
  return hash;
}

}  // namespace

std::vector<std::uint32_t> by_centrality(const Collection& collection, const Topic& topic) {
  std::vector<SparseRow> vectors;
  std::vector<double> sum(collection.stems().size());
  for (const std::uint32_t sentence : topic.sentences) {
    const Collection::Line& line = collection.sentences()[sentence];
    vectors.push_back(collection.unit_tf_isf(line.counts));
    for (const SparseEntry& entry : vectors.back()) sum[entry.column] += line.weight * entry.value;
  }
  std::vector<double> closeness(vectors.size());
  for (std::size_t index = 0; index < vectors.size(); ++index) {
    for (const SparseEntry& entry : vectors[index]) closeness[index] += entry.value * sum[entry.column];
  }
  std::vector<std::uint32_t> order = best_first(closeness);
  for (std::uint32_t& index : order) index = topic.sentences[index];
  return order;
}

std::vector<std::uint32_t> take_centroids(const Collection& collection, std::span<const Topic> ranked,
                                          std::size_t words, const std::function<std::size_t(std::uint32_t)>& length,
                                          const Monitor& monitor) {
  std::vector<std::uint32_t> taken;
  std::unordered_set<std::uint64_t> said;
  const auto take = [&](std::uint32_t sentence) {
    const Collection::Line& line = collection.sentences()[sentence];
    if (count_words(line.text) > words || said.contains(wording_of(line))) return false;
    const std::size_t needed = length(sentence);
    if (needed > words) return false;
    words -= needed;
    said.insert(wording_of(line));
    taken.push_back(sentence);
    return true;
  };
  // The room only shrinks, so a sentence that was passed over needs no second look.
  std::vector<std::vector<std::uint32_t>> queues(ranked.size());
  std::vector<std::size_t> next(ranked.size());
  for (bool has_grown = true; has_grown;) {
    const std::size_t before = taken.size();
    for (std::size_t topic = 0; topic < ranked.size() && words > 0; ++topic) {
      check_cancelled(monitor);
      if (queues[topic].empty()) queues[topic] = by_centrality(collection, ranked[topic]);
      while (next[topic] < queues[topic].size()) {
        if (take(queues[topic][next[topic]++])) break;
      }
    }
    has_grown = taken.size() > before;
  }
  return taken;
}

}  // namespace conspect::tedes
