#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "conspect/monitor.h"
#include "graph/graph.h"

namespace conspect {

struct Neighbour {
  std::uint32_t row = 0;
  float similarity = 0;
};

/// By row: its nearest other rows, the nearest first.
using Neighbours = std::vector<std::vector<Neighbour>>;

/// Up to `count` neighbours by dot product, exactly. Quadratic in the rows, so callers bound them.
Neighbours nearest_neighbours(MatrixView vectors, std::size_t count, const Monitor& monitor = {});

/// Joins each row to those of its first `count` neighbours that are at all alike. An edge weighs 1, or 2 if mutual.
Graph neighbour_graph(const Neighbours& neighbours, std::size_t count);

/// Each vector replaced by the normalised, weighted sum of its neighbours and itself.
Matrix smooth(const Graph& graph, const Matrix& vectors);

}  // namespace conspect
