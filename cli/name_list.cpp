#include "name_list.h"

#include <fmt/core.h>

#include "conspect/error.h"
#include "input/table_reader.h"
#include "text/unicode.h"

namespace conspect::cli {

std::vector<std::string> read_names(const std::filesystem::path& file) {
  const Table table = read_table(file, {.header_row = 0}, {});
  std::vector<std::string> names;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
      const std::string_view cell = trim(table.cell(row, column));
      if (count_characters(cell, is_letter) > 0) names.emplace_back(cell);
    }
  }
  if (names.empty())
    throw InputError(fmt::format("--redact-names {}: it holds no names; write one on each line", file.string()));
  return names;
}

}  // namespace conspect::cli
