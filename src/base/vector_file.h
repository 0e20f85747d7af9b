#pragma once

#include <cstdint>
#include <span>

#include "base/files.h"
#include "base/matrix.h"

namespace conspect {

/// Rows of floats kept in a temporary file, as a corpus's vectors need not fit in memory.
/// Reading is safe from several threads.
class VectorFile {
 public:
  explicit VectorFile(std::size_t columns) : file_(File::scratch()), columns_(columns) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  void append(const Matrix& block);
  Matrix read(std::size_t begin, std::size_t end) const;
  Matrix read(std::span<const std::uint32_t> rows) const;

 private:
  std::uint64_t offset_of(std::size_t row) const { return row * columns_ * sizeof(float); }

  File file_;
  std::size_t columns_;
  std::size_t rows_ = 0;
};

}  // namespace conspect
