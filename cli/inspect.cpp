#include "inspect.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/corpus.h"
#include "input/dates.h"
#include "input/inspect.h"
#include "output.h"
#include "print_json.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect::cli {

namespace {

constexpr std::size_t kTextsShown = 5;
constexpr std::size_t kInputsShown = 20;
constexpr std::size_t kNameWidth = 56;
constexpr std::size_t kLineWidth = 116;

std::string excerpt(std::string_view text, std::size_t width) {
  return shorten(printable(trim(text).substr(0, 16 * width)), width);
}

/// A column's first cells that are not blank.
std::vector<std::string_view> first_cells(const Table& table, std::size_t column, std::size_t count) {
  std::vector<std::string_view> cells;
  for (std::size_t row = 0; row < table.rows() && cells.size() < count; ++row) {
    if (!trim(table.cell(row, column)).empty()) cells.push_back(table.cell(row, column));
  }
  return cells;
}

template <typename Value>
std::pair<Value, Value> range_of(const std::vector<std::optional<Value>>& values) {
  std::pair range{std::numeric_limits<Value>::max(), std::numeric_limits<Value>::lowest()};
  for (const std::optional<Value>& value : values) {
    if (value) range = {std::min(range.first, *value), std::max(range.second, *value)};
  }
  return range;
}

/// The part that a column plays, if any.
std::string_view role_of(const Inspection& inspection, std::size_t column) {
  const Corpus& corpus = inspection.corpus;
  if (std::ranges::count(corpus.text_columns, column) > 0) return "text";
  if (column == corpus.id_column) return "id";
  if (column == corpus.date_column) return "date";
  if (column == corpus.question_column) return "question";
  if (column == corpus.weight_column) return "weight";
  if (column == corpus.respondent_column) return "person";
  if (std::ranges::count(corpus.compare_columns, column) > 0) return "compare";
  return std::ranges::count(inspection.runners_up, column) > 0 ? "runner-up" : "";
}

std::string describe(const Layout& layout) {
  std::string line = fmt::format("{}: {}", layout.name, layout.format);
  if (!layout.encoding.empty()) line += fmt::format(" ({})", layout.encoding);
  if (!layout.sheet.empty()) line += fmt::format("; sheet \"{}\"", layout.sheet);
  if (layout.sheets.size() > 1) line += fmt::format(" of {}", layout.sheets.size());
  if (layout.header_rows > 0)
    line += fmt::format("; header at {} {}", layout.sheet.empty() ? "line" : "row", layout.header_row);
  if (layout.header_rows > 1) line += fmt::format(", {} rows deep", layout.header_rows);
  line += "; " + counted(layout.records, "record");
  if (!layout.records_path.empty()) line += " under " + layout.records_path;
  if (layout.skipped_rows > 0) line += fmt::format("; {} skipped", counted(layout.skipped_rows, "other row"));
  return printable(line);
}

void print_columns(const Inspection& inspection) {
  const Table& table = inspection.corpus.table;
  std::size_t width = std::string_view("Column").size();
  std::vector<std::string> names;
  for (const std::string& name : table.columns()) {
    const std::string& question = inspection.corpus.questions[names.size()];
    names.push_back(excerpt(question.empty() ? name : fmt::format("{}: {}", name, question), kNameWidth));
    width = std::max(width, display_width(names.back()));
  }
  const auto print_row = [&](std::string_view number, const std::string& name, std::string_view filled,
                             std::string_view role, std::string_view cell) {
    const std::string start = fmt::format("{:>5}  {}{}  {:>9}  {:<9}  ", number, name,
                                          std::string(width - display_width(name), ' '), filled, role);
    const std::string line = start + excerpt(cell, kLineWidth - std::min(kLineWidth - 10, display_width(start)));
    print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  };
  print_row("No.", "Column", "Filled", "Use", "First value");
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    const std::size_t filled = inspection.non_empty[column];
    print_row(std::to_string(column + 1), names[column], with_commas(filled), role_of(inspection, column),
              filled == 0 ? "" : first_cells(table, column, 1)[0]);
  }
}

void show_as_text(const Inspection& inspection) {
  const Corpus& corpus = inspection.corpus;
  const auto name = [&](std::size_t column) { return excerpt(corpus.table.columns()[column], kLineWidth); };
  for (std::size_t index = 0; index < std::min(inspection.inputs.size(), kInputsShown); ++index) {
    print("{}\n", describe(inspection.inputs[index]));
  }
  if (inspection.inputs.size() > 1) {
    print("In all, {} in {}\n", counted(corpus.size(), "record"), counted(inspection.inputs.size(), "input"));
  }
  print("\n");
  print_columns(inspection);
  print("\n");
  if (corpus.date_column) {
    const auto [first, last] = range_of(corpus.dates);
    print("Dates in \"{}\": {} to {}\n", name(*corpus.date_column), iso_date(first), iso_date(last));
  }
  for (std::size_t index = 0; index < corpus.compare_columns.size(); ++index) {
    if (corpus.compare_numbers[index].empty()) continue;
    const auto [least, most] = range_of(corpus.compare_numbers[index]);
    print("Numbers in \"{}\": {} to {}\n", name(corpus.compare_columns[index]), least, most);
  }
  for (const std::size_t column : corpus.text_columns) {
    print("{} in \"{}\"\n", counted(inspection.non_empty[column], "text"), name(column));
    for (const std::string_view text : first_cells(corpus.table, column, kTextsShown)) {
      print("  {}\n", excerpt(text, kLineWidth - 2));
    }
  }
}

Json to_json(const Layout& layout) {
  return {{"name", layout.name},
          {"format", layout.format},
          {"encoding", layout.encoding},
          {"sheet", layout.sheet},
          {"sheets", layout.sheets},
          {"records_path", layout.records_path},
          {"header_row", layout.header_row},
          {"header_rows", layout.header_rows},
          {"skipped_rows", layout.skipped_rows},
          {"records", layout.records}};
}

Json column_json(const Inspection& inspection, std::size_t column) {
  const Corpus& corpus = inspection.corpus;
  Json json = {{"name", corpus.table.columns()[column]},
               {"question", corpus.questions[column]},
               {"non_empty", inspection.non_empty[column]},
               {"use", role_of(inspection, column)}};
  if (column == corpus.date_column) {
    const auto [first, last] = range_of(corpus.dates);
    json["range"] = {iso_date(first), iso_date(last)};
  }
  for (std::size_t index = 0; index < corpus.compare_columns.size(); ++index) {
    if (corpus.compare_columns[index] != column || corpus.compare_numbers[index].empty()) continue;
    json["range"] = range_of(corpus.compare_numbers[index]);
  }
  return json;
}

Json to_json(const Inspection& inspection) {
  const Corpus& corpus = inspection.corpus;
  const auto names = [&](const std::vector<std::size_t>& columns) {
    Json list = Json::array();
    for (const std::size_t column : columns) list.push_back(corpus.table.columns()[column]);
    return list;
  };
  Json json = {{"records", corpus.size()},
               {"text_columns", names(corpus.text_columns)},
               {"non_empty", inspection.non_empty[corpus.text_columns[0]]},
               {"runners_up", names(inspection.runners_up)},
               {"first_texts", first_cells(corpus.table, corpus.text_columns[0], kTextsShown)}};
  for (const Layout& layout : inspection.inputs) json["inputs"].push_back(to_json(layout));
  for (std::size_t column = 0; column < corpus.table.columns().size(); ++column) {
    json["columns"].push_back(column_json(inspection, column));
  }
  return json;
}

}  // namespace

void inspect(const InputOptions& options, Format format, const Monitor& monitor) {
  const Inspection inspection = inspect_input(options, monitor);
  if (format == Format::kText) return show_as_text(inspection);
  print_json(to_json(inspection), format);
}

}  // namespace conspect::cli
