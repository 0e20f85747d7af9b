#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace conspect {

struct Edge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  float weight = 1;
};

/// A weighted, undirected graph without loops.
class Graph {
 public:
  struct Link {
    std::uint32_t node;
    float weight;
  };

  Graph() = default;
  /// The weights of parallel edges add up, and loops are dropped.
  Graph(std::size_t nodes, std::span<const Edge> edges);

  std::size_t nodes() const { return starts_.size() - 1; }
  std::span<const Link> links(std::size_t node) const {
    return std::span(links_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }
  /// The total weight of each node's links.
  std::vector<double> strengths() const;
  /// Adds the next node. The graph is whole again once each link has been given from both its ends.
  void add_node(std::span<const Link> links);
  /// Makes room for as many links as another has.
  void reserve_like(const Graph& other) { links_.reserve(other.links_.size()); }

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<Link> links_;
};

/// Items divided into groups numbered from 0, none of them empty.
struct Partition {
  std::vector<std::uint32_t> group_of;
  std::size_t groups = 0;

  /// From labels that may have gaps. The largest group comes first; a tie goes to the earlier item's.
  static Partition from_labels(std::span<const std::uint32_t> labels);
  std::vector<std::uint32_t> sizes() const;
  /// Each group's items, in order.
  std::vector<std::vector<std::uint32_t>> members() const;

  bool operator==(const Partition&) const = default;
};

}  // namespace conspect
