#pragma once

#include "base/matrix.h"
#include "base/random.h"

namespace conspect::test {

/// Standard normal entries.
inline Matrix random_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  Matrix matrix(rows, columns);
  Random random(seed);
  for (float& value : matrix.values()) value = static_cast<float>(random.normal());
  return matrix;
}

}  // namespace conspect::test
