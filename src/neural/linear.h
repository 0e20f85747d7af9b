#pragma once

#include <optional>
#include <span>

#include "base/matrix.h"
#include "neural/byte_product.h"

namespace conspect {

/// A layer's weights, multiplied as 32-bit floats or, given a kernel, as bytes. The bias is left to the step
/// that follows, which adds it in passing.
class Linear {
 public:
  /// `weights`, outputs by inputs, and `bias` must outlive this.
  Linear(MatrixView weights, std::span<const float> bias, std::optional<ByteKernel> kernel);

  std::span<const float> bias() const { return bias_; }
  /// out = input weights', on the calling thread. As bytes, each row has a scale of its own, and so its result
  /// does not depend on the other rows.
  void multiply(MatrixView input, MutableView out) const;

 private:
  MatrixView weights_;
  std::span<const float> bias_;
  std::optional<ByteWeights> bytes_;
};

}  // namespace conspect
