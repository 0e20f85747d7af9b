#include <algorithm>
#include <cmath>
#include <set>

#include "base/indices.h"
#include "summary/tedes/repeats.h"
#include "summary/tedes/topics.h"

namespace conspect::tedes {

namespace {

// Carrot2's defaults. The last two grow with the collection.
constexpr std::size_t kMostPhraseWords = 4;
constexpr double kLeastScore = 2;
constexpr double kMergeOverlap = 0.6;
constexpr std::size_t kLabelPhrases = 3;
constexpr double kBaseClusters = 300;
constexpr double kTopics = 15;

/// Its sentences, times a bell over its telling words that peaks at three; a lone word counts half.
double score_of(const Repeat& repeat, const Collection& collection) {
  const auto length = static_cast<double>(std::ranges::count_if(repeat.tokens, [&](const Collection::Token& token) {
    return !collection.stems()[token.stem].is_stop && !collection.is_everywhere(token.stem);
  }));
  return repeat.weight * (length <= 1 ? length / 2 : std::exp(-(length - 3) * (length - 3) / 8));
}

/// The best few of a component's phrases that do not mostly repeat each other's words.
std::string label_of(std::span<const std::uint32_t> component, std::span<const Repeat> phrases) {
  std::string label;
  std::set<std::uint32_t> said;
  std::size_t taken = 0;
  for (const std::uint32_t index : component) {
    const Repeat& phrase = phrases[index];
    const auto repeated =
        std::ranges::count_if(phrase.tokens, [&](const Collection::Token& token) { return said.contains(token.stem); });
    if (static_cast<double>(repeated) > kMergeOverlap * static_cast<double>(phrase.tokens.size())) continue;
    for (const Collection::Token& token : phrase.tokens) said.insert(token.stem);
    label.append(taken == 0 ? "" : ", ").append(phrase.text);
    if (++taken == kLabelPhrases) break;
  }
  return label;
}

}  // namespace

std::vector<Topic> suffix_tree_topics(const Collection& collection, const Monitor& monitor) {
  std::vector<Repeat> repeats = find_repeats(collection, kMostPhraseWords, monitor);
  std::vector<double> scores;
  scores.reserve(repeats.size());
  for (const Repeat& repeat : repeats) scores.push_back(score_of(repeat, collection));

  std::vector<Topic> bases;
  std::vector<Repeat> phrases;
  for (const std::uint32_t index : best_first(scores, static_cast<std::size_t>(kBaseClusters * collection.growth()))) {
    if (scores[index] < kLeastScore) break;
    bases.push_back({.sentences = repeats[index].sentences, .score = scores[index]});
    phrases.push_back(std::move(repeats[index]));
  }

  std::vector<Topic> topics;
  const auto links = [](double share) { return share > kMergeOverlap; };
  for (const std::vector<std::uint32_t>& component : link_overlapping(collection, bases, links, monitor)) {
    topics.push_back(unite(bases, component));
    topics.back().label = label_of(component, phrases);
  }
  std::ranges::stable_sort(topics, std::greater(),
                           [](const Topic& topic) { return std::pair(topic.score, topic.sentences.size()); });
  topics.resize(std::min(topics.size(), static_cast<std::size_t>(kTopics * collection.growth())));
  return topics;
}

}  // namespace conspect::tedes
