#pragma once

#include <cstdint>
#include <vector>

#include "base/matrix.h"
#include "conspect/monitor.h"

namespace conspect {

/// Orthonormal directions, as rows, each with its weight; the heaviest first.
struct Components {
  Matrix directions;
  std::vector<float> values;
};

/// Up to `count` eigenvectors of a symmetric positive semi-definite matrix, with their eigenvalues. Those that
/// are zero but for rounding are left out. Cubic in the matrix's side.
Components leading_eigenvectors(MatrixView symmetric, std::size_t count);

struct SparseEntry {
  std::uint32_t column;
  float value;
};
using SparseRow = std::vector<SparseEntry>;

/// Up to `count` right singular vectors and their singular values, by randomised subspace iteration (Halko,
/// Martinsson and Tropp, 2011). Linear in the entries.
Components truncated_svd(const std::vector<SparseRow>& rows, std::size_t columns, std::size_t count,
                         const Monitor& monitor = {});

Matrix transposed(MatrixView matrix);

}  // namespace conspect
