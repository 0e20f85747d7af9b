#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace conspect {

/// Rows of valid UTF-8 cells under named columns, kept in one arena. Copies share it until one of them grows.
class Table {
 public:
  /// Adds a column on the right and returns its index. Earlier rows are empty there.
  std::size_t add_column(std::string name);
  /// Adds a row of at most `columns().size()` cells; the rest are empty.
  void add_row(std::span<const std::string_view> cells);

  const std::vector<std::string>& columns() const { return columns_; }
  std::size_t rows() const { return cells_->row_starts.size() - 1; }
  /// Valid until the table changes.
  std::string_view cell(std::size_t row, std::size_t column) const;

 private:
  struct Cells {
    std::string arena;
    std::vector<std::uint64_t> cell_starts{0};  // into arena
    std::vector<std::uint64_t> row_starts{0};   // into cell_starts
  };

  std::vector<std::string> columns_;
  std::shared_ptr<Cells> cells_ = std::make_shared<Cells>();
};

}  // namespace conspect
