#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/corpus.h"
#include "conspect/error.h"
#include "conspect/options.h"
#include "input/column_names.h"
#include "input/table_reader.h"
#include "text/csv_cells.h"
#include "text/display.h"
#include "text/matching.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kMostCodes = 2000;

enum class Part { kName, kDescription, kExample, kQuestion, kOther };

Part part_named(std::string_view heading) {
  const std::string key = name_key(heading);
  if (is_one_of(key, {"name", "names", "theme", "themes", "themename", "codename", "label", "category", "concern"}))
    return Part::kName;
  if (is_one_of(key, {"description", "definition", "meaning"})) return Part::kDescription;
  if (key.starts_with("example")) return Part::kExample;
  return key == "question" ? Part::kQuestion : Part::kOther;
}

/// By column. Empty if none holds names.
std::vector<Part> find_parts(const Table& table) {
  std::vector<Part> parts;
  for (const std::string& heading : table.columns()) parts.push_back(part_named(heading));
  // "Code" is often a number beside the name.
  for (std::size_t column = 0; column < parts.size() && std::ranges::count(parts, Part::kName) == 0; ++column) {
    if (name_key(table.columns()[column]) == "code") parts[column] = Part::kName;
  }
  return std::ranges::count(parts, Part::kName) > 0 ? parts : std::vector<Part>();
}

Code read_code(const Table& table, std::size_t row, std::span<const Part> parts) {
  Code code;
  for (std::size_t column = 0; column < parts.size(); ++column) {
    const std::string_view cell = without_guard(trim(table.cell(row, column)));
    if (parts[column] == Part::kName && code.name.empty()) code.name = one_line(cell);
    if (parts[column] == Part::kDescription) code.description = cell;
    if (parts[column] == Part::kQuestion) code.question = one_line(cell);
    if (parts[column] != Part::kExample) continue;
    for (const std::string_view line : split(cell, '\n')) {
      for (const std::string_view example : split(line, '|')) {
        if (!trim(example).empty()) code.examples.emplace_back(trim(example));
      }
    }
  }
  return code;
}

}  // namespace

std::vector<Code> read_codes(const std::filesystem::path& file, std::string_view option) {
  const std::string place = fmt::format("{} {}", option, file.string());
  Table table = read_table(file, {.header_row = 1}, {});
  std::vector<Part> parts = find_parts(table);
  if (parts.empty()) {
    table = read_table(file, {.header_row = 0}, {});
    if (table.columns().size() > 1) {
      throw InputError(place + ": its first row should name the columns: name, and perhaps description and examples");
    }
    parts = {Part::kName};
  }
  std::vector<Code> codes;
  std::map<std::pair<std::string, std::string>, std::size_t> known;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    Code code = read_code(table, row, parts);
    if (code.name.empty() && code.description.empty() && code.examples.empty()) continue;
    if (code.name.empty()) throw InputError(fmt::format("{}: entry {} has no name; give it one", place, row + 1));
    // A name may come again, with a further example on each row.
    const auto [first, is_new] = known.emplace(std::pair(fold(code.question), fold(code.name)), codes.size());
    if (is_new) codes.push_back({.name = code.name, .question = code.question});
    Code& kept = codes[first->second];
    if (kept.description.empty()) kept.description = code.description;
    std::ranges::move(code.examples, std::back_inserter(kept.examples));
    if (codes.size() > kMostCodes)
      throw InputError(fmt::format("{}: it has more than {} names; give fewer", place, kMostCodes));
  }
  if (codes.empty()) throw InputError(place + ": it holds no names; write one on each line");
  return codes;
}

}  // namespace conspect
