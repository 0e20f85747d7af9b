#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/files.h"
#include "base/matrix.h"

namespace conspect {

/// Unit vectors kept in a temporary file, as a corpus's need not fit in memory. Each value is rounded to a multiple
/// of 1/32767, as in the database. Safe from several threads, if none reads what another writes.
class VectorFile {
 public:
  /// All zero at first.
  VectorFile(std::size_t rows, std::size_t columns);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  /// Stores the directions of the block's rows, from row `begin` on.
  void write(std::size_t begin, MatrixView block);
  Matrix read(std::size_t begin, std::size_t end) const;
  Matrix read(std::span<const std::uint32_t> rows) const;
  /// The rows as they are stored.
  void write_rounded(std::size_t begin, std::string_view bytes) { file_.write_at(offset_of(begin), bytes); }
  std::vector<std::int16_t> read_rounded(std::size_t begin, std::size_t end) const;

 private:
  std::uint64_t offset_of(std::size_t row) const { return row * columns_ * sizeof(std::int16_t); }

  File file_;
  std::size_t rows_;
  std::size_t columns_;
};

}  // namespace conspect
