#pragma once

#include <functional>
#include <string>

#include "conspect/monitor.h"
#include "summary/tedes/collection.h"

namespace conspect::tedes {

/// A cluster of sentences. Topics overlap, and a sentence may be in none.
struct Topic {
  std::string label;
  /// Ascending.
  std::vector<std::uint32_t> sentences;
  /// The clustering's own; TeDeS ranks topics anew.
  double score = 0;
};

/// Suffix Tree Clustering (Zamir and Etzioni, 1998): sentences that share a phrase, and clusters that share most of
/// their sentences, are united. The best first.
std::vector<Topic> suffix_tree_topics(const Collection& collection, const Monitor& monitor);

/// Lingo (Osiński, Stefanowski and Weiss, 2004): each leading singular vector of the term-sentence matrix takes the
/// phrase that is nearest to it, and with that the sentences that hold the phrase's terms. The best first.
std::vector<Topic> lingo_topics(const Collection& collection, const Monitor& monitor);

/// The connected components of clusters, as ascending indices, in the order of their first. Two are linked if
/// `links` accepts the share of the larger that both hold.
std::vector<std::vector<std::uint32_t>> link_overlapping(const Collection& collection, std::span<const Topic> clusters,
                                                         const std::function<bool(double)>& links,
                                                         const Monitor& monitor);

/// The sentences and the scores of a component together, under the label of its first.
Topic unite(std::span<const Topic> clusters, std::span<const std::uint32_t> component);

}  // namespace conspect::tedes
