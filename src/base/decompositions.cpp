#include "base/decompositions.h"

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Eigenvalues>
#include <cmath>

#include "base/parallel.h"
#include "base/random.h"
#include "base/task.h"
#include "base/vector_math.h"

namespace conspect {

namespace {

constexpr double kNegligibleEigenvalue = 1e-5;  // of the largest: single-precision sums resolve no less
constexpr std::size_t kOversampling = 16;
constexpr int kPowerIterations = 4;

Matrix sparse_product(const std::vector<SparseRow>& rows, const Matrix& dense) {
  Matrix out(rows.size(), dense.columns());
  parallel_blocks(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (const SparseEntry& entry : rows[row]) add_scaled(out.row(row), dense.row(entry.column), entry.value);
    }
  });
  return out;
}

/// The singular value decomposition of a tall matrix, from its Gram matrix: the left vectors, as columns.
Matrix left_singular_vectors(const Matrix& tall, std::size_t count, std::vector<float>& singular_values) {
  Components eigen = leading_eigenvectors(gram(tall), count);
  singular_values.clear();
  for (std::size_t index = 0; index < eigen.values.size(); ++index) {
    singular_values.push_back(std::sqrt(eigen.values[index]));
    for (float& value : eigen.directions.row(index)) value /= singular_values.back();
  }
  return dot_products(tall, eigen.directions);
}

}  // namespace

Components leading_eigenvectors(MatrixView symmetric, std::size_t count) {
  const auto side = static_cast<Eigen::Index>(symmetric.rows);
  if (side == 0) return {};
  Eigen::MatrixXd input(side, side);
  for (Eigen::Index row = 0; row < side; ++row) {
    for (Eigen::Index column = 0; column < side; ++column) input(row, column) = symmetric.row(row)[column];
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(input);

  Components result;
  const double floor = std::max(1e-12, kNegligibleEigenvalue * solver.eigenvalues()(side - 1));
  for (Eigen::Index at = side - 1; at >= 0 && result.values.size() < count && solver.eigenvalues()(at) > floor; --at) {
    result.values.push_back(static_cast<float>(solver.eigenvalues()(at)));
  }
  result.directions = Matrix(result.values.size(), symmetric.columns);
  for (std::size_t rank = 0; rank < result.values.size(); ++rank) {
    for (Eigen::Index at = 0; at < side; ++at) {
      result.directions.row(rank)[at] =
          static_cast<float>(solver.eigenvectors()(at, side - 1 - static_cast<Eigen::Index>(rank)));
    }
  }
  return result;
}

Components truncated_svd(const std::vector<SparseRow>& rows, std::size_t columns, std::size_t count,
                         const Monitor& monitor) {
  std::vector<SparseRow> by_column(columns);
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    for (const SparseEntry& entry : rows[row]) by_column[entry.column].push_back({row, entry.value});
  }
  const std::size_t width = count + kOversampling;
  Matrix right(columns, width);
  Random random(1);
  for (float& value : right.values()) value = static_cast<float>(random.normal());

  Components result;
  for (int pass = 0; pass <= kPowerIterations; ++pass) {
    check_cancelled(monitor);
    const Matrix left = left_singular_vectors(sparse_product(rows, right), width, result.values);
    check_cancelled(monitor);
    right = left_singular_vectors(sparse_product(by_column, left), pass < kPowerIterations ? width : count,
                                  result.values);
  }
  result.directions = transposed(right);
  return result;
}

Matrix transposed(MatrixView matrix) {
  Matrix out(matrix.columns, matrix.rows);
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    for (std::size_t column = 0; column < matrix.columns; ++column) out.row(column)[row] = matrix.row(row)[column];
  }
  return out;
}

}  // namespace conspect
