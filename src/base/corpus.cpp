#include "base/corpus.h"

#include <fmt/core.h>

#include "conspect/error.h"

namespace conspect {

std::size_t Table::add_column(std::string name) {
  columns_.push_back(std::move(name));
  return columns_.size() - 1;
}

void Table::add_row(std::span<const std::string_view> cells) {
  if (cells.size() > columns_.size())
    throw InputError(fmt::format("a row has {} cells, and its table {} columns", cells.size(), columns_.size()));
  if (cells_.use_count() > 1) cells_ = std::make_shared<Cells>(*cells_);
  while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
  for (const std::string_view cell : cells) {
    cells_->arena += cell;
    cells_->cell_starts.push_back(cells_->arena.size());
  }
  cells_->row_starts.push_back(cells_->cell_starts.size() - 1);
}

std::string_view Table::cell(std::size_t row, std::size_t column) const {
  const std::size_t index = cells_->row_starts[row] + column;
  if (index >= cells_->row_starts[row + 1]) return {};
  return std::string_view(cells_->arena)
      .substr(cells_->cell_starts[index], cells_->cell_starts[index + 1] - cells_->cell_starts[index]);
}

const Table& table_of(const Corpus& corpus) {
  return corpus.table;
}

const std::string& id_of(const Corpus& corpus, std::size_t record) {
  return corpus.ids.at(record);
}

}  // namespace conspect
