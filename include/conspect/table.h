#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace conspect {

/// Rows of valid UTF-8 cells under named columns, kept in one arena.
class Table {
 public:
  /// Adds a column on the right and returns its index. Earlier rows are empty there.
  std::size_t add_column(std::string name);
  /// Adds a row of at most `columns().size()` cells; the rest are empty.
  void add_row(std::span<const std::string_view> cells);

  const std::vector<std::string>& columns() const { return columns_; }
  std::size_t rows() const { return row_starts_.size() - 1; }
  /// Valid until the table changes.
  std::string_view cell(std::size_t row, std::size_t column) const;

 private:
  std::vector<std::string> columns_;
  std::string arena_;
  std::vector<std::uint64_t> cell_starts_{0};  // into arena_
  std::vector<std::uint64_t> row_starts_{0};   // into cell_starts_
};

}  // namespace conspect
