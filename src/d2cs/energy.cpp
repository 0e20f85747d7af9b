#include "d2cs/energy.h"

#include <algorithm>
#include <cmath>

#include "base/vector_math.h"

namespace conspect {

namespace {

// A tile of products stays in the second-level cache.
constexpr std::size_t kTileRows = 512;
// Below this share of |x|^2 + |y|^2, rounding in the product would show in the distance.
constexpr float kCancelling = 1e-3F;

float squared_distance(std::span<const float> a, std::span<const float> b) {
  std::vector<float> difference(a.begin(), a.end());
  add_scaled(difference, b, -1);
  return dot(difference, difference);
}

/// The total distance of one row of `first` to some rows of `second`, given its products with those.
double total_distance(const Stack& first, std::size_t row, const Stack& second, std::size_t begin,
                      std::span<const float> products) {
  double total = 0;
  for (std::size_t index = 0; index < products.size(); ++index) {
    const float lengths = first.squares[row] + second.squares[begin + index];
    float square = lengths - 2 * products[index];
    if (square < kCancelling * lengths)
      square = squared_distance(first.vectors.row(row), second.vectors.row(begin + index));
    total += std::sqrt(square);
  }
  return total;
}

}  // namespace

void Stack::add(MatrixView bag) {
  for (std::size_t row = 0; row < bag.rows; ++row) {
    vectors.add_row(bag.row(row));
    squares.push_back(dot(bag.row(row), bag.row(row)));
  }
  starts.push_back(vectors.rows());
}

Matrix mean_distances(const Stack& first, const Stack& second) {
  Matrix means(first.size(), second.size());
  Matrix tile;
  for (std::size_t from = 0, to = 0; from < second.size(); from = to) {
    const std::size_t top = second.starts[from];
    while (to < second.size() && second.starts[to] - top < kTileRows) ++to;
    const std::size_t rows = second.starts[to] - top;
    if (tile.columns() < rows) tile = Matrix(first.vectors.rows(), rows);
    multiply_transposed(first.vectors, second.vectors.view().row_range(top, top + rows),
                        tile.view().column_range(0, rows));
    for (std::size_t bag = 0; bag < first.size(); ++bag) {
      for (std::size_t other = from; other < to; ++other) {
        const std::size_t begin = second.starts[other];
        const std::size_t count = second.starts[other + 1] - begin;
        double total = 0;
        for (std::size_t row = first.starts[bag]; row < first.starts[bag + 1]; ++row)
          total += total_distance(first, row, second, begin, tile.row(row).subspan(begin - top, count));
        const auto pairs = static_cast<double>(count * (first.starts[bag + 1] - first.starts[bag]));
        means.row(bag)[other] = static_cast<float>(total / pairs);
      }
    }
  }
  return means;
}

float inner_distance(MatrixView bag) {
  Stack stack(bag.columns);
  stack.add(bag);
  return mean_distances(stack, stack).row(0)[0];
}

}  // namespace conspect
