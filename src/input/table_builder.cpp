#include "input/table_builder.h"

#include <fmt/core.h>

#include "base/task.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "input/limits.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

void TableBuilder::start_input(std::string name) {
  input_ = std::move(name);
  first_row_ = table_.rows();
  input_columns_.clear();
  uses_.clear();
}

std::size_t TableBuilder::add_column(std::string_view name, std::string_view question) {
  const std::string plain = trim(name).empty() ? unnamed_column(input_columns_.size()) : one_line(name);
  std::string unique = plain;
  std::size_t& uses = uses_[name_key(plain)];
  if (++uses > 1) {
    unique = fmt::format("{} ({})", plain, uses);
    while (!uses_.emplace(name_key(unique), 1).second) unique = fmt::format("{} ({})", plain, ++uses);
  }
  const auto [entry, is_new] = index_of_.emplace(name_key(unique), table_.columns().size());
  if (is_new) {
    table_.add_column(unique);
    questions_.push_back(name_key(question) == name_key(name) ? "" : one_line(question));
  }
  if (table_.columns().size() > kMaxColumns) refuse_many_columns(input_);
  input_columns_.push_back(entry->second);
  return input_columns_.size() - 1;
}

std::size_t TableBuilder::add_label_column() {
  std::string name = "input file";
  while (index_of_.contains(name_key(name))) name += '*';
  questions_.emplace_back();
  return table_.add_column(name);
}

void TableBuilder::add_record(std::span<const std::string> cells) {
  check_cancelled(monitor_);
  const auto place = [&] { return fmt::format("{}, record {}", input_, table_.rows() - first_row_ + 1); };
  row_.clear();
  for (std::size_t position = 0; position < cells.size(); ++position) {
    if (cells[position].empty()) continue;
    if (cells[position].size() > kMaxCellBytes) refuse_long_cell(place());
    const std::size_t column = input_columns_[position];
    if (row_.size() <= column) row_.resize(column + 1);
    row_[column] = cells[position];
    bytes_ += cells[position].size();
  }
  if (labels_inputs_) {
    if (!label_column_) label_column_ = add_label_column();
    if (row_.size() <= *label_column_) row_.resize(*label_column_ + 1);
    row_[*label_column_] = input_;
  }
  const std::size_t size = (table_.rows() + 1) * table_.columns().size();
  if (size > max_cells(bytes_)) {
    throw InputError(
        fmt::format("{}: the table is past the limit on empty cells, at {} of them. Save only the "
                    "columns that you need.",
                    place(), with_commas(size)));
  }
  table_.add_row(row_);
}

void TableBuilder::add_table(const Table& given, std::span<const std::string> questions) {
  std::vector<std::string> cells(given.columns().size());
  for (std::size_t column = 0; column < cells.size(); ++column)
    add_column(given.columns()[column], column < questions.size() ? questions[column] : "");
  for (std::size_t row = 0; row < given.rows(); ++row) {
    for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = given.cell(row, column);
    add_record(cells);
  }
}

}  // namespace conspect
