#pragma once

#include <cstdint>
#include <vector>

#include "base/matrix.h"

namespace conspect {

/// What an encoder learnt from a corpus: a weight and a vector for each term. With it, the encoder can be made again.
struct TermTable {
  /// Hashes of stems, or ids of tokens.
  std::vector<std::uint64_t> terms;
  std::vector<float> idf;
  Matrix vectors;
  /// For a student: the teacher's vectors are their mean, and a part of about this length that tells texts apart.
  std::vector<float> mean;
  float spread = 0;
};

}  // namespace conspect
