#include "graph/neighbours.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "base/task.h"
#include "base/vector_math.h"

namespace conspect {

namespace {

// A tile of similarities stays in the second-level cache.
constexpr std::size_t kTileRows = 192;
constexpr std::size_t kTileColumns = 512;
constexpr float kOwnWeight = 2;

/// Offers the rows from `first` on to a sorted list of at most `count`.
void offer(std::span<const float> similarities, std::size_t first, std::size_t own_row, std::size_t count,
           std::vector<Neighbour>& nearest) {
  float least = nearest.size() == count ? nearest.back().similarity : -INFINITY;
  for (std::size_t at = 0; (at += first_above(similarities.subspan(at), least)) < similarities.size(); ++at) {
    if (first + at == own_row) continue;
    if (nearest.size() == count) nearest.pop_back();
    const auto place = std::ranges::upper_bound(nearest, similarities[at], std::greater(), &Neighbour::similarity);
    nearest.insert(place, {static_cast<std::uint32_t>(first + at), similarities[at]});
    if (nearest.size() == count) least = nearest.back().similarity;
  }
}

}  // namespace

Neighbours nearest_neighbours(MatrixView vectors, std::size_t count, const Monitor& monitor) {
  Neighbours neighbours(vectors.rows);
  if (count == 0) return neighbours;
  parallel_blocks(vectors.rows, kTileRows, [&](std::size_t begin, std::size_t end) {
    check_cancelled(monitor);
    Matrix tile(end - begin, kTileColumns);
    for (std::size_t first = 0; first < vectors.rows; first += kTileColumns) {
      const MatrixView others = vectors.row_range(first, std::min(vectors.rows, first + kTileColumns));
      const MutableView similarities = tile.view().column_range(0, others.rows);
      multiply_transposed(vectors.row_range(begin, end), others, similarities);
      for (std::size_t row = begin; row < end; ++row)
        offer(similarities.row(row - begin), first, row, count, neighbours[row]);
    }
  });
  return neighbours;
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
