#include "neural/linear.h"

namespace conspect {

LinearInput& LinearInput::assign(MatrixView rows) {
  floats_ = rows;
  has_bytes_ = false;
  return *this;
}

const ByteRows& LinearInput::bytes() {
  if (!has_bytes_) bytes_.assign(floats_);
  has_bytes_ = true;
  return bytes_;
}

Linear::Linear(MatrixView weights, std::span<const float> bias, std::optional<ByteKernel> kernel)
    : weights_(kernel ? Weights(ByteWeights(weights, bias, *kernel)) : Weights(FloatWeights(weights, bias))) {}

void Linear::multiply(LinearInput& input, MutableView out) const {
  if (const auto* bytes = std::get_if<ByteWeights>(&weights_)) return bytes->multiply(input.bytes(), out);
  std::get<FloatWeights>(weights_).multiply(input.floats(), out);
}

}  // namespace conspect
