#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <numeric>

#include "base/indices.h"
#include "base/vector_math.h"
#include "graph/leiden.h"
#include "graph/neighbours.h"
#include "metrics/silhouette.h"
#include "support/vectors.h"

namespace conspect::test {
namespace {

using testing::ElementsAre;

/// The share of weight inside communities, less the share expected by chance.
double modularity(const Graph& graph, const Partition& partition) {
  std::vector<double> totals(partition.groups);
  double inside = 0;
  for (std::size_t node = 0; node < graph.nodes(); ++node) {
    for (const Graph::Link& link : graph.links(node)) {
      totals[partition.group_of[node]] += link.weight;
      if (partition.group_of[node] == partition.group_of[link.node]) inside += link.weight;
    }
  }
  const double total = std::accumulate(totals.begin(), totals.end(), 0.0);
  if (total == 0) return 0;
  return inside / total - std::inner_product(totals.begin(), totals.end(), totals.begin(), 0.0) / (total * total);
}

Graph two_triangles() {
  return {6, std::vector<Edge>{{0, 1}, {1, 2}, {0, 2}, {3, 4}, {4, 5}, {3, 5}, {2, 3}}};
}

TEST(Modularity, MatchesAHandCalculation) {
  // 6 of 7 edges are inside, and each side has half of the ends.
  EXPECT_NEAR(modularity(two_triangles(), {{0, 0, 0, 1, 1, 1}, 2}), 6.0 / 7 - 0.5, 1e-12);
}

TEST(Leiden, FollowsTheResolution) {
  EXPECT_THAT(leiden(two_triangles(), {}).group_of, ElementsAre(0, 0, 0, 1, 1, 1));
  EXPECT_EQ(leiden(two_triangles(), {.resolution = 0.01}).groups, 1);
  EXPECT_EQ(leiden(two_triangles(), {.resolution = 100}).groups, 6);
}

TEST(Leiden, TakesGraphsWithoutEdges) {
  EXPECT_EQ(leiden(Graph(), {}).groups, 0);
  EXPECT_EQ(leiden(Graph(3, {}), {}).groups, 3);
}

RC_GTEST_PROP(Leiden, CommunitiesAreConnectedAndPassesNeverHurt, (std::uint64_t seed)) {
  Random random(seed);
  const std::size_t nodes = 2 + random.below(60);
  std::vector<Edge> edges(random.below(3 * nodes));
  for (Edge& edge : edges) {
    edge = {static_cast<std::uint32_t>(random.below(nodes)), static_cast<std::uint32_t>(random.below(nodes)),
            static_cast<float>(1 + random.below(3))};
  }
  const Graph graph(nodes, edges);
  const Partition partition = leiden(graph, {.passes = 3, .seed = seed});
  RC_ASSERT(modularity(graph, partition) >= modularity(graph, leiden(graph, {.passes = 1, .seed = seed})) - 1e-9);
  for (const std::vector<std::uint32_t>& members : partition.members()) {
    std::vector<std::uint32_t> reached{members[0]};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const Graph::Link& link : graph.links(reached[next])) {
        const bool is_inside = partition.group_of[link.node] == partition.group_of[members[0]];
        if (is_inside && std::ranges::count(reached, link.node) == 0) reached.push_back(link.node);
      }
    }
    RC_ASSERT(reached.size() == members.size());
  }
}

TEST(Neighbours, AreThoseOfAPlainSearch) {
  const Matrix vectors = random_matrix(1100, 9, 1);
  const Neighbours found = nearest_neighbours(vectors, 5);
  for (std::size_t row = 0; row < vectors.rows(); row += 37) {
    std::vector<float> products(vectors.rows());
    for (std::size_t other = 0; other < vectors.rows(); ++other) {
      products[other] = other == row ? -INFINITY : dot(vectors.row(row), vectors.row(other));
    }
    std::vector<std::uint32_t> rows;
    for (const Neighbour& neighbour : found[row]) rows.push_back(neighbour.row);
    EXPECT_EQ(rows, best_first(products, 5));
  }
}

TEST(Silhouette, MatchesItsDefinition) {
  Matrix vectors = random_matrix(30, 4, 2);
  normalize_rows(vectors);
  Partition partition{.groups = 3};
  for (std::uint32_t row = 0; row < 30; ++row) partition.group_of.push_back(row % 3);
  double total = 0;
  for (std::size_t row = 0; row < 30; ++row) {
    std::array<double, 3> sums{};
    for (std::size_t other = 0; other < 30; ++other) sums[other % 3] += 1 - dot(vectors.row(row), vectors.row(other));
    const double inside = sums[row % 3] / 9;
    const double nearest = std::min(sums[(row + 1) % 3], sums[(row + 2) % 3]) / 10;
    total += (nearest - inside) / std::max(nearest, inside);
  }
  EXPECT_NEAR(silhouette(vectors, partition), total / 30, 1e-5);
}

}  // namespace
}  // namespace conspect::test
