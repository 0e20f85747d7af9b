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
  std::size_t room = words;
  const auto take_next = [&](std::span<const std::uint32_t>& queue) {
    for (; !queue.empty(); queue = queue.subspan(1)) {
      const Collection::Line& line = collection.sentences()[queue.front()];
      if (said.contains(wording_of(line))) continue;
      std::size_t needed = count_words(line.text);
      if (needed <= room) needed = length(queue.front());
      if (needed > words) continue;
      if (needed > room) return false;
      room -= needed;
      said.insert(wording_of(line));
      taken.push_back(queue.front());
      return true;
    }
    return false;
  };
  std::vector<std::vector<std::uint32_t>> orders;
  for (const Topic& topic : ranked) {
    check_cancelled(monitor);
    orders.push_back(by_centrality(collection, topic));
  }
  for (std::vector<std::span<const std::uint32_t>> queues(orders.begin(), orders.end()); !queues.empty();) {
    check_cancelled(monitor);
    std::vector<std::span<const std::uint32_t>> next_round;
    for (std::span<const std::uint32_t>& queue : queues) {
      if (take_next(queue)) next_round.push_back(queue);
    }
    queues = std::move(next_round);
  }
  return taken;
}

}  // namespace conspect::tedes
