#include "input/csv.h"
#include "input/table_reader.h"

namespace conspect {

namespace {

class DelimitedReader : public TableReader {
 public:
  DelimitedReader(std::string text, TextKind kind, ReadContext context)
      : text_(std::move(text)), kind_(kind), context_(std::move(context)) {}

  void read(TableBuilder& table, Layout& layout) override {
    const bool lines = kind_ == TextKind::unknown;
    layout.format = lines ? "a text on each line" : "CSV";
    CsvParser parser(text_, lines ? Dialect{'\n', Quoting::none} : Dialect{}, context_.name);
    Row row{.cells = {"text"}};
    if (!lines) parser.next(row);
    for (const std::string& name : row.cells) table.add_column(name);
    while (parser.next(row)) {
      while (table.input_columns().size() < row.cells.size()) table.add_column("");
      if (row.cells.size() > 1 || !row.cells[0].empty()) table.add_record(row.cells);
    }
  }

 private:
  std::string text_;
  TextKind kind_;
  ReadContext context_;
};

}  // namespace

std::unique_ptr<TableReader> delimited_reader(std::string text, TextKind kind, const ReadContext& context) {
  return std::make_unique<DelimitedReader>(std::move(text), kind, context);
}

}  // namespace conspect
