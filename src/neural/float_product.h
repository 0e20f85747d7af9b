#pragma once

#include <span>

#include "base/matrix.h"
#include "neural/aligned.h"

namespace conspect {

/// A layer's weights as 32-bit floats, laid out once for the product. oneDNN would do that at every call, and
/// its sums would depend on the number of rows.
class FloatWeights {
 public:
  /// `weights` is outputs by inputs.
  FloatWeights(MatrixView weights, std::span<const float> bias);

  /// out = input weights' + bias.
  void multiply(MatrixView input, MutableView out) const;

 private:
  /// Both padded with zeros to whole tiles.
  AlignedVector<float> bias_;
  AlignedVector<float> panels_;
};

}  // namespace conspect
