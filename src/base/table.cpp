#include "conspect/table.h"

#include <cassert>

namespace conspect {

std::size_t Table::add_column(std::string name) {
  columns_.push_back(std::move(name));
  return columns_.size() - 1;
}

void Table::add_row(std::span<const std::string_view> cells) {
  assert(cells.size() <= columns_.size());
  while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
  for (const std::string_view cell : cells) {
    arena_ += cell;
    cell_starts_.push_back(arena_.size());
  }
  row_starts_.push_back(cell_starts_.size() - 1);
}

std::string_view Table::cell(std::size_t row, std::size_t column) const {
  const std::size_t index = row_starts_[row] + column;
  if (index >= row_starts_[row + 1]) return {};
  return std::string_view(arena_).substr(cell_starts_[index], cell_starts_[index + 1] - cell_starts_[index]);
}

}  // namespace conspect
