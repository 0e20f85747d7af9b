#include "input/table_reader.h"

namespace conspect {

namespace {

class MemoryReader final : public TableReader {
 public:
  explicit MemoryReader(const Table& given) : given_(given) {}

  void read(TableBuilder& table, Layout& layout) override {
    layout.format = "a table";
    for (const std::string& name : given_.columns()) table.add_column(name);
    std::vector<std::string> cells(given_.columns().size());
    for (std::size_t row = 0; row < given_.rows(); ++row) {
      for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = given_.cell(row, column);
      table.add_record(cells);
    }
  }

 private:
  const Table& given_;
};

}  // namespace

std::unique_ptr<TableReader> memory_reader(const Table& table) {
  return std::make_unique<MemoryReader>(table);
}

}  // namespace conspect
