#include "base/vector_file.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "base/vector_math.h"

namespace conspect {

namespace {

constexpr float kSteps = 32767;

void restore(std::span<const std::int16_t> rounded, std::span<float> values) {
  std::ranges::copy(rounded, values.begin());
  scale(values, 1 / kSteps);
}

}  // namespace

VectorFile::VectorFile(std::size_t rows, std::size_t columns) : file_(File::scratch()), rows_(rows), columns_(columns) {
  file_.resize(offset_of(rows));
}

void VectorFile::write(std::size_t begin, MatrixView block) {
  assert(block.columns == columns_ && begin + block.rows <= rows_);
  std::vector<std::int16_t> rounded(block.rows * columns_);
  for (std::size_t row = 0; row < block.rows; ++row) {
    const float length = std::sqrt(dot(block.row(row), block.row(row)));
    const float factor = length > 0 ? kSteps / length : 0;
    std::ranges::transform(block.row(row), &rounded[row * columns_], [&](float value) {
      return static_cast<std::int16_t>(value * factor + std::copysign(0.5F, value));
    });
  }
  file_.write_at(offset_of(begin), bytes_of(rounded));
}

std::vector<std::int16_t> VectorFile::read_rounded(std::size_t begin, std::size_t end) const {
  std::vector<std::int16_t> rounded((end - begin) * columns_);
  file_.read_at(offset_of(begin), std::as_writable_bytes(std::span(rounded)));
  return rounded;
}

Matrix VectorFile::read(std::size_t begin, std::size_t end) const {
  Matrix block(end - begin, columns_);
  restore(read_rounded(begin, end), block.values());
  return block;
}

Matrix VectorFile::read(std::span<const std::uint32_t> rows) const {
  Matrix block(rows.size(), columns_);
  for (std::size_t index = 0; index < rows.size(); ++index)
    restore(read_rounded(rows[index], rows[index] + 1), block.row(index));
  return block;
}

}  // namespace conspect
