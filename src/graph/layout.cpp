#include "graph/layout.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/random.h"
#include "base/task.h"

namespace conspect {

namespace {

constexpr std::size_t kEpochs = 200;
// Repulsion grows over these first epochs, so that groups gather before they are pushed apart.
constexpr float kGatheringEpochs = 50;
constexpr std::size_t kRepellers = 32;
constexpr float kRepulsion = 3;
// Bounds the push between two points that nearly coincide.
constexpr float kSoftening = 0.5F;
// Keeps groups that are joined to nothing from drifting away and shrinking the rest.
constexpr float kGravity = 0.001F;
// A neighbour's weight falls by a factor of e in so many ranks.
constexpr float kRankScale = 4;
constexpr float kStartSpread = 3;

/// By axis and node. The first nodes come again at the end, so that any `kRepellers` in a row can be read at once.
using Positions = std::array<std::vector<float>, 2>;

Graph weigh_by_rank(const Neighbours& neighbours) {
  std::vector<Edge> edges;
  for (std::uint32_t row = 0; row < neighbours.size(); ++row) {
    for (std::size_t rank = 0; rank < neighbours[row].size(); ++rank)
      edges.push_back({row, neighbours[row][rank].row, std::exp(-static_cast<float>(rank) / kRankScale)});
  }
  return {neighbours.size(), edges};
}

Positions first_positions(MatrixView start, Random& random) {
  Positions positions;
  for (std::size_t axis = 0; axis < positions.size(); ++axis) {
    std::vector<float>& values = positions[axis];
    values.resize(start.rows + kRepellers);
    double squares = 0;
    for (std::size_t node = 0; node < start.rows && axis < start.columns; ++node) {
      values[node] = start.row(node)[axis];
      squares += values[node] * values[node];
    }
    const double scale = squares > 0 ? kStartSpread / std::sqrt(squares / static_cast<double>(start.rows)) : 0;
    for (float& value : values) value = static_cast<float>(value * scale + 0.1 * random.normal());
  }
  return positions;
}

/// Dividing by the springs' stiffness keeps a node with many neighbours from overshooting.
void move_node(const Graph& graph, std::size_t node, std::size_t first_repeller, float rate, float repulsion,
               Positions& positions) {
  const float x = positions[0][node];
  const float y = positions[1][node];
  const float* other_x = positions[0].data() + first_repeller;
  const float* other_y = positions[1].data() + first_repeller;
  float push_x = 0;
  float push_y = 0;
#pragma omp simd reduction(+ : push_x, push_y)
  for (std::size_t other = 0; other < kRepellers; ++other) {
    const float dx = x - other_x[other];
    const float dy = y - other_y[other];
    const float square = dx * dx + dy * dy;
    const float push = 1 / ((kSoftening + square) * (1 + square));
    push_x += push * dx;
    push_y += push * dy;
  }
  float force_x = repulsion * push_x - kGravity * x;
  float force_y = repulsion * push_y - kGravity * y;
  float stiffness = 0;
  for (const Graph::Link& link : graph.links(node)) {
    const float dx = positions[0][link.node] - x;
    const float dy = positions[1][link.node] - y;
    const float pull = link.weight / (1 + dx * dx + dy * dy);
    force_x += pull * dx;
    force_y += pull * dy;
    stiffness += pull;
  }
  const float step = rate / (1 + rate * stiffness);
  positions[0][node] = x + step * force_x;
  positions[1][node] = y + step * force_y;
}

Matrix in_unit_square(const Positions& positions, std::size_t nodes) {
  const auto across = std::ranges::minmax(std::span(positions[0]).first(nodes));
  const auto down = std::ranges::minmax(std::span(positions[1]).first(nodes));
  const float side = std::max({across.max - across.min, down.max - down.min, 1e-6F});
  Matrix points(nodes, 2);
  for (std::size_t node = 0; node < nodes; ++node) {
    points.row(node)[0] = (positions[0][node] - across.min) / side;
    points.row(node)[1] = (positions[1][node] - down.min) / side;
  }
  return points;
}

}  // namespace

Matrix lay_out(const Neighbours& neighbours, MatrixView start, std::uint64_t seed, const Monitor& monitor) {
  constexpr float kFirstRate = 4;
  const std::size_t nodes = neighbours.size();
  if (nodes == 0) return {0, 2};
  Random random(seed);
  const Graph graph = weigh_by_rank(neighbours);
  Positions positions = first_positions(start, random);
  for (std::size_t epoch = 0; epoch < kEpochs; ++epoch) {
    check_cancelled(monitor);
    for (std::vector<float>& values : positions) {
      for (std::size_t extra = 0; extra < kRepellers; ++extra) values[nodes + extra] = values[extra % nodes];
    }
    const float left = 1 - static_cast<float>(epoch) / kEpochs;
    const float repulsion = kRepulsion * std::min(1.0F, static_cast<float>(epoch + 1) / kGatheringEpochs);
    for (std::size_t node = 0; node < nodes; ++node)
      move_node(graph, node, random.below(nodes), kFirstRate * left * left, repulsion, positions);
  }
  return in_unit_square(positions, nodes);
}

}  // namespace conspect
