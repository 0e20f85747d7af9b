#include "graph/neighbours.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "base/task.h"
#include "base/vector_math.h"

namespace conspect {

namespace {

// A tile of similarities stays in the second-level cache.
constexpr std::size_t kTileSide = 320;
constexpr float kOwnWeight = 2;

/// Each row's nearest so far. Threads may work on different rows.
class Shortlists {
 public:
  Shortlists(std::size_t rows, std::size_t count) : count_(count), lists_(rows), bars_(rows, -INFINITY) {}

  /// The similarities of `row` to the rows from `first` on.
  void offer_to_row(std::size_t row, std::size_t first, std::span<const float> similarities) {
    for (std::size_t at = 0; (at += first_above(similarities.subspan(at), bars_[row])) < similarities.size(); ++at) {
      if (first + at != row) insert(row, first + at, similarities[at]);
    }
  }

  /// The same similarities, for those other rows.
  void offer_to_others(std::size_t row, std::size_t first, std::span<const float> similarities) {
    const std::span<const float> bars = std::span(bars_).subspan(first);
    for (std::size_t at = 0; (at += first_above(similarities.subspan(at), bars.subspan(at))) < similarities.size();
         ++at)
      insert(first + at, row, similarities[at]);
  }

  Neighbours take() { return std::move(lists_); }

 private:
  void insert(std::size_t row, std::size_t other, float similarity) {
    std::vector<Neighbour>& list = lists_[row];
    list.reserve(count_);
    if (list.size() < count_) list.emplace_back();
    std::size_t place = list.size() - 1;
    for (; place > 0 && list[place - 1].similarity < similarity; --place) list[place] = list[place - 1];
    list[place] = {static_cast<std::uint32_t>(other), similarity};
    if (list.size() == count_) bars_[row] = list.back().similarity;
  }

  std::size_t count_;
  Neighbours lists_;
  /// By row: what it takes to enter its list.
  std::vector<float> bars_;
};

}  // namespace

Neighbours nearest_neighbours(MatrixView vectors, std::size_t count, const Monitor& monitor) {
  if (count == 0) return Neighbours(vectors.rows);
  Shortlists nearest(vectors.rows, std::min(count, vectors.rows));
  const std::size_t blocks = (vectors.rows + kTileSide - 1) / kTileSide;
  const auto rows_of = [&](std::size_t block) {
    return vectors.row_range(block * kTileSide, std::min(vectors.rows, (block + 1) * kTileSide));
  };
  // One tile serves both its blocks. In a round, each block meets the one with which its number adds up to the round's.
  for (std::size_t round = 0; round < blocks; ++round) {
    parallel_for(blocks, [&](std::size_t block) {
      const std::size_t partner = (round + blocks - block) % blocks;
      if (partner < block) return;
      check_cancelled(monitor);
      Matrix tile(rows_of(block).rows, rows_of(partner).rows);
      multiply_transposed(rows_of(block), rows_of(partner), tile.view());
      for (std::size_t row = 0; row < tile.rows(); ++row) {
        nearest.offer_to_row(block * kTileSide + row, partner * kTileSide, tile.row(row));
        if (partner != block) nearest.offer_to_others(block * kTileSide + row, partner * kTileSide, tile.row(row));
      }
    });
  }
  return nearest.take();
}

Graph neighbour_graph(const Neighbours& neighbours, std::size_t count) {
  std::vector<Edge> edges;
  for (std::uint32_t row = 0; row < neighbours.size(); ++row) {
    for (const Neighbour& neighbour : std::span(neighbours[row]).first(std::min(count, neighbours[row].size()))) {
      if (neighbour.similarity > 0) edges.push_back({row, neighbour.row});
    }
  }
  return {neighbours.size(), edges};
}

Matrix smooth(const Graph& graph, const Matrix& vectors) {
  Matrix smoothed(vectors.rows(), vectors.columns());
  parallel_blocks(graph.nodes(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      add_scaled(smoothed.row(node), vectors.row(node), kOwnWeight);
      for (const Graph::Link& link : graph.links(node))
        add_scaled(smoothed.row(node), vectors.row(link.node), link.weight);
      normalize(smoothed.row(node));
    }
  });
  return smoothed;
}

}  // namespace conspect
