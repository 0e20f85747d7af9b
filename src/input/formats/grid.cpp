#include "input/formats/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/task.h"
#include "input/cell_kind.h"
#include "input/numbers.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kFirstRows = 300;
constexpr std::size_t kMostHeld = 12;

std::size_t first_filled(const Row& row) {
  return std::ranges::find_if(row.cells, [](const std::string& cell) { return !trim(cell).empty(); }) -
         row.cells.begin();
}

bool has_words(std::span<const std::string> cells) {
  return std::ranges::any_of(cells, [](const std::string& cell) { return kind_of(cell) == CellKind::text; });
}

bool has_fraction(std::string_view cell) {
  const NumberReadings readings = parse_number(cell);
  const auto is_whole = [](std::optional<double> number) { return !number || *number == std::floor(*number); };
  return !is_whole(readings.with_point) || !is_whole(readings.with_comma);
}

bool is_totals(const Row& row) {
  static constexpr auto kLabels =
      std::to_array<std::string_view>({"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "totale",
                                       "totaal", "итого", "合计", "合計"});
  const std::size_t first = first_filled(row);
  std::string_view label = trim(row.cells[first]);
  if (label.size() > 12) return false;
  if (label.ends_with(':')) label.remove_suffix(1);
  // "Average" is an answer too, but a mean is seldom a whole number.
  const bool is_mean = fold(label) == "average" && (row.after_blank || std::ranges::any_of(row.cells, has_fraction));
  return (is_mean || std::ranges::count(kLabels, fold(label)) > 0) &&
         !has_words(std::span(row.cells).subspan(first + 1));
}

}  // namespace

Grid::Grid(TableBuilder& table, Layout& layout, const ReadContext& context, char delimiter)
    : table_(table), layout_(layout), context_(context), delimiter_(delimiter) {}

void Grid::add(Row& row) {
  check_cancelled(context_.monitor);
  if (first_filled(row) == row.cells.size()) {
    after_blank_ = true;
    return;
  }
  row.after_blank = std::exchange(after_blank_, false);
  if (row.number < context_.options.header_row) {
    skipped_.add(row);
  } else if (started_) {
    sort(row);
  } else {
    first_rows_.push_back(row);
    if (first_rows_.size() == kFirstRows) start();
  }
}

void Grid::finish() {
  if (!started_) start();
  for (Row& row : held_) {
    const bool is_footer = holds_values(first_filled(row)) && has_words(row.cells);
    if (is_footer || (is_totals(row) && count_filled(row.cells) > 1)) {
      skipped_.add(row);
    } else {
      keep(row);
    }
  }
  layout_.skipped_rows = skipped_.count;
  write_notes();
}

void Grid::start() {
  started_ = true;
  header_ = find_header(first_rows_, context_.options);
  while (!header_.names.empty() && trim(header_.names.back()).empty()) header_.names.pop_back();
  header_.questions.resize(header_.names.size());
  for (std::size_t column = 0; column < header_.names.size(); ++column) {
    table_.add_column(header_.names[column], header_.questions[column]);
  }
  if (header_.names.empty() && header_.holds_values.size() == 1) table_.add_column("text");

  const std::span<Row> rows(first_rows_);
  for (const Row& title : rows.first(header_.begin)) skipped_.add(title);
  for (const Row& row : rows.first(header_.end).subspan(header_.begin)) header_rows_.push_back(row);
  layout_.header_rows = header_rows_.size();
  if (!header_rows_.empty()) layout_.header_row = header_rows_[0].number;
  for (std::size_t index = header_.end + 1; header_.begin > 0 && index < rows.size(); ++index) {
    const Row& above = rows[index - 1];
    in_sections_ |= above.after_blank && count_filled(above.cells) == 1 && same_cells(rows[index], header_rows_[0]);
  }
  for (Row& row : rows.subspan(header_.end)) sort(row);
  first_rows_ = {};
}

void Grid::sort(Row& row) {
  if (std::ranges::any_of(header_rows_, [&](const Row& names) { return same_cells(row, names); })) {
    for (const Row& aside : held_) skipped_.add(aside);
    held_.clear();
    skipped_.add(row);
  } else if (in_sections_ && !has_answer(row)) {
    skipped_.add(row);  // a report lists answers, and this is a number and a date without one
  } else if (may_be_aside(row)) {
    if (held_.size() == kMostHeld) release_held();
    held_.push_back(row);
  } else {
    release_held();
    keep(row);
  }
}

bool Grid::holds_values(std::size_t column) const {
  return column < header_.holds_values.size() && header_.holds_values[column];
}

bool Grid::has_answer(const Row& row) const {
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (!holds_values(column) && !trim(row.cells[column]).empty()) return true;
  }
  return has_words(row.cells);
}

bool Grid::may_be_aside(const Row& row) const {
  if (header_.names.size() < 2) return false;
  return is_totals(row) || ((row.after_blank || !held_.empty()) && count_filled(row.cells) == 1);
}

void Grid::release_held() {
  for (Row& row : held_) keep(row);
  held_.clear();
}

void Grid::keep(Row& row) {
  const std::size_t named = header_.names.size();
  while (row.cells.size() > named && trim(row.cells.back()).empty()) row.cells.pop_back();
  const bool beyond_header = delimiter_ != 0 && named > 0 && row.cells.size() > header_rows_[0].cells.size();
  if (beyond_header) (rejoin(row) ? rejoined_ : too_wide_).add(row);
  while (table_.input_columns().size() < row.cells.size()) table_.add_column("");
  table_.add_record(row.cells);
}

/// In prose a space follows the delimiter. If the cells that start with one are just those too many, they are joined.
bool Grid::rejoin(Row& row) const {
  const auto continues = [](const std::string& cell) { return cell.starts_with(' '); };
  const std::size_t extra = std::count_if(row.cells.begin() + 1, row.cells.end(), continues);
  if (row.cells.size() - extra != header_.names.size() || delimiter_ == '\t') return false;
  std::vector<std::string> cells;
  for (std::string& cell : row.cells) {
    if (!cells.empty() && continues(cell)) {
      (cells.back() += delimiter_) += cell;
    } else {
      cells.push_back(std::move(cell));
    }
  }
  row.cells = std::move(cells);
  return true;
}

void Grid::write_notes() const {
  if (header_rows_.empty() && !header_.holds_values.empty() && !context_.options.header_row) {
    note(context_.monitor,
         fmt::format("{}: found no header, so every row is a record. --header-row names one.", context_.name));
  }
  const auto tell = [&](const Tally& tally, std::string_view what) {
    if (tally.count == 0) return;
    note(context_.monitor, fmt::format("{}: {} {} (the first is {} {}).", context_.name, counted(tally.count, "row"),
                                       what, delimiter_ != 0 ? "line" : "row", tally.first));
  };
  tell(skipped_, in_sections_ ? "skipped as titles, totals, repeats of the header or blank answers"
                              : "skipped as titles, totals or repeats of the header");
  tell(rejoined_, "had a separator in an unquoted text, which was kept whole");
  tell(too_wide_, "had more cells than the header, so a text may be split; put quotation marks around it");
}

}  // namespace conspect
