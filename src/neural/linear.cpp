#include "neural/linear.h"

#include "neural/kernels.h"

namespace conspect {

Linear::Linear(MatrixView weights, std::span<const float> bias, std::optional<ByteKernel> kernel)
    : weights_(weights), bias_(bias) {
  if (kernel) bytes_.emplace(weights, *kernel);
}

void Linear::multiply(MatrixView input, MutableView out) const {
  if (!bytes_) return multiply_transposed(input, weights_, out);
  thread_local std::vector<std::uint8_t> bytes;
  thread_local std::vector<std::int32_t> sums;
  thread_local std::vector<ByteScale> scales;
  const std::size_t rows = ByteWeights::padded_rows(input.rows);
  bytes.resize(std::max(bytes.size(), rows * bytes_->depth()));
  sums.resize(std::max(sums.size(), rows * bytes_->width()));
  scales.resize(rows);
  for (std::size_t row = 0; row < input.rows; ++row) {
    scales[row] = quantize(input.row(row), &bytes[row * bytes_->depth()]);
  }
  bytes_->multiply(bytes.data(), input.rows, sums.data());
  for (std::size_t row = 0; row < input.rows; ++row) {
    dequantize(&sums[row * bytes_->width()], scales[row], bytes_->steps().data(), bytes_->totals().data(), out.row(row));
  }
}

}  // namespace conspect
