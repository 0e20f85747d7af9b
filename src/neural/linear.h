#pragma once

#include <optional>
#include <span>
#include <variant>

#include "base/matrix.h"
#include "neural/byte_product.h"
#include "neural/float_product.h"

namespace conspect {

/// The rows that go into one or more layers. They are rounded to bytes once, if a layer wants that.
class LinearInput {
 public:
  LinearInput& assign(MatrixView rows);

  MatrixView floats() const { return floats_; }
  const ByteRows& bytes();

 private:
  MatrixView floats_;
  ByteRows bytes_;
  bool has_bytes_ = false;
};

/// A layer's weights, multiplied as 32-bit floats or, given a kernel, as bytes.
class Linear {
 public:
  /// `weights` is outputs by inputs.
  Linear(MatrixView weights, std::span<const float> bias, std::optional<ByteKernel> kernel);

  /// out = input weights' + bias, on the calling thread. A row's result does not depend on the other rows.
  void multiply(LinearInput& input, MutableView out) const;

 private:
  using Weights = std::variant<FloatWeights, ByteWeights>;
  Weights weights_;
};

}  // namespace conspect
