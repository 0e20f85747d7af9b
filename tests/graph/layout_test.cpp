#include "graph/layout.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace conspect::test {
namespace {

constexpr std::size_t kGroups = 6;

/// Row `i` is in group `i % kGroups`. The first two columns do not tell the groups apart.
Matrix blobs(std::size_t rows) {
  Random random(1);
  Matrix vectors(rows, 16);
  for (std::size_t row = 0; row < rows; ++row) {
    for (float& value : vectors.row(row)) value = static_cast<float>(0.15 * random.normal());
    vectors.row(row)[2 + row % kGroups] += 1;
  }
  normalize_rows(vectors);
  return vectors;
}

TEST(Layout, KeepsGroupsApart) {
  const Matrix vectors = blobs(300);
  const Matrix points = lay_out(nearest_neighbours(vectors, 12), vectors, 0);
  std::size_t among_their_own = 0;
  for (std::size_t row = 0; row < points.rows(); ++row) {
    std::pair<float, std::size_t> nearest{INFINITY, 0};
    for (std::size_t other = 0; other < points.rows(); ++other) {
      const float distance =
          std::hypot(points.row(row)[0] - points.row(other)[0], points.row(row)[1] - points.row(other)[1]);
      if (other != row) nearest = std::min(nearest, {distance, other});
    }
    among_their_own += nearest.second % kGroups == row % kGroups ? 1 : 0;
  }
  EXPECT_GE(among_their_own, 290U);
}

TEST(Layout, DependsOnTheSeedAlone) {
  const Matrix vectors = blobs(100);
  const Neighbours neighbours = nearest_neighbours(vectors, 5);
  EXPECT_TRUE(lay_out(neighbours, vectors, 7) == lay_out(neighbours, vectors, 7));
  EXPECT_FALSE(lay_out(neighbours, vectors, 7) == lay_out(neighbours, vectors, 8));
}

TEST(Layout, PutsFewOrEqualVectorsInTheUnitSquare) {
  for (const std::size_t rows : {0, 1, 2, 40}) {
    const Matrix vectors(rows, 1);
    const Matrix points = lay_out(nearest_neighbours(vectors, 12), vectors, 0);
    ASSERT_EQ(points.rows(), rows);
    EXPECT_TRUE(std::ranges::all_of(points.values(), [](float value) { return value >= 0 && value <= 1; }));
  }
}

}  // namespace
}  // namespace conspect::test
