#pragma once

#include <vector>

#include "base/matrix.h"

namespace conspect {

/// Bags of vectors, one under the other. None is empty.
struct Stack {
  explicit Stack(std::size_t columns) : vectors(0, columns) {}

  void add(MatrixView bag);
  std::size_t size() const { return starts.size() - 1; }

  Matrix vectors;
  std::vector<float> squares;
  std::vector<std::size_t> starts{0};
};

/// For each bag of `first` and each of `second`, the mean Euclidean distance between their vectors. By matrix
/// products, on the calling thread.
Matrix mean_distances(const Stack& first, const Stack& second);

/// The mean distance between a bag's own vectors, each one's zero to itself included.
float inner_distance(MatrixView bag);

/// The energy distance (Székely and Rizzo, 2013) from its three means. It is the V-statistic, as in the paper and in
/// Python's dcor.
constexpr float energy_distance(float between, float inside_first, float inside_second) {
  return 2 * between - inside_first - inside_second;
}

}  // namespace conspect
