#pragma once

#include "base/vector_file.h"
#include "conspect/monitor.h"
#include "graph/graph.h"

namespace conspect {

/// Clusters that each hold a text, numbered in the order of their first texts.
struct Clustering {
  /// By node: its cluster, or `kNoCluster` if no path leads from it to a text.
  std::vector<std::uint32_t> cluster_of;
  std::size_t clusters = 0;

  bool operator==(const Clustering&) const = default;
};

/// Divides graphs whose first nodes are the same texts.
class Divider {
 public:
  /// `vectors` are the texts', and must outlive this. A text whose vector is zero counts as an empty one. If `wanted`
  /// is not 0, there are exactly that many clusters; it throws `InputError` if the texts are too few.
  Divider(const VectorFile& vectors, double resolution, std::size_t wanted, Monitor monitor);

  /// By Leiden. A community without a text joins the one that it has the most weight to. For a wanted number, the
  /// lowest resolution that gives enough is sought, and then the smallest communities join others likewise.
  Clustering divide(const Graph& graph, std::uint64_t seed) const;

 private:
  std::vector<std::size_t> count_texts(const Partition& communities) const;
  Partition find_enough(const Graph& graph, std::uint64_t seed) const;
  Matrix sum_vectors(const Partition& communities) const;
  /// By community: the one that it ends up in.
  std::vector<std::uint32_t> join(const Graph& graph, const Partition& communities) const;

  const VectorFile& vectors_;
  double resolution_;
  std::size_t wanted_;
  Monitor monitor_;
  /// The texts that have a vector.
  std::vector<std::uint32_t> texts_;
};

}  // namespace conspect
