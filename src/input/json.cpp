#include <nlohmann/json.hpp>
#include <sstream>

#include "conspect/error.h"
#include "input/table_reader.h"
#include "text/unicode.h"

namespace conspect {

namespace {

class JsonReader : public TableReader {
 public:
  JsonReader(std::string text, ReadContext context) : text_(std::move(text)), context_(std::move(context)) {}

  void read(TableBuilder& table, Layout& layout) override {
    layout.format = "JSON Lines";
    std::unordered_map<std::string, std::size_t> positions;
    std::istringstream lines(text_);
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      if (trim(line).empty()) continue;
      const auto record = nlohmann::ordered_json::parse(line, nullptr, false);
      if (!record.is_object()) throw InputError(context_.name + ", line " + std::to_string(number) + ": not a record");
      std::vector<std::string> cells;
      for (const auto& [key, value] : record.items()) {
        if (!positions.contains(key)) positions[key] = table.add_column(key);
        cells.resize(positions.size());
        if (!value.is_null()) cells[positions[key]] = value.is_string() ? value.get<std::string>() : value.dump();
      }
      table.add_record(cells);
    }
  }

 private:
  std::string text_;
  ReadContext context_;
};

}  // namespace

std::unique_ptr<TableReader> json_reader(std::string text, const ReadContext& context) {
  return std::make_unique<JsonReader>(std::move(text), context);
}

}  // namespace conspect
