#include "base/vector_file.h"

#include <cassert>

namespace conspect {

void VectorFile::append(const Matrix& block) {
  assert(block.columns() == columns_);
  file_.write_at(offset_of(rows_), bytes_of(block.values()));
  rows_ += block.rows();
}

Matrix VectorFile::read(std::size_t begin, std::size_t end) const {
  Matrix block(end - begin, columns_);
  file_.read_at(offset_of(begin), std::as_writable_bytes(block.values()));
  return block;
}

Matrix VectorFile::read(std::span<const std::uint32_t> rows) const {
  Matrix block(rows.size(), columns_);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    file_.read_at(offset_of(rows[index]), std::as_writable_bytes(block.row(index)));
  }
  return block;
}

}  // namespace conspect
