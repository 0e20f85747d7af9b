#include "input/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/task.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kLongestNumber = 64;
/// A column of numbers may hold one other value in this many.
constexpr std::size_t kNumbersPerStray = 20;

bool all_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string_view without_units(std::string_view text) {
  for (const std::string_view unit : {"$", "€", "£", "¥", "₹", "₪", "%"}) {
    if (text.starts_with(unit)) text.remove_prefix(unit.size());
    if (text.ends_with(unit)) text.remove_suffix(unit.size());
  }
  return trim(text);
}

/// The digits of a whole number that is written in groups, as in 1,234,567 or India's 12,34,567.
std::optional<std::string> ungrouped(std::string_view whole, char decimal_mark) {
  if (all_digits(whole)) return std::string(whole);
  const std::size_t first = whole.find_first_not_of("0123456789");
  const char mark = whole[first];
  const bool is_mark = mark == ' ' || mark == '\'' || mark == (decimal_mark == '.' ? ',' : '.');
  if (!is_mark || first == 0 || first > 3 || whole[0] == '0') return std::nullopt;
  std::string digits(whole.substr(0, first));
  for (whole.remove_prefix(first); !whole.empty();) {
    const std::string_view group = whole.substr(1, whole.find(mark, 1) - 1);
    whole.remove_prefix(group.size() + 1);
    const bool lakh = mark == ',' && group.size() == 2 && !whole.empty();
    if (!all_digits(group) || (group.size() != 3 && !lakh)) return std::nullopt;
    digits += group;
  }
  return digits;
}

std::optional<double> unsigned_value(std::string_view text, char decimal_mark) {
  const std::size_t end = std::min(text.find_first_of(std::string{decimal_mark, 'e'}), text.size());
  std::optional<std::string> plain = ungrouped(text.substr(0, end), decimal_mark);
  if (!plain) return std::nullopt;
  if (end < text.size()) plain->append(text[end] == 'e' ? "e" : ".").append(text.substr(end + 1));
  return number_in<double>(*plain);
}

/// What a column's cells say of its decimal mark.
struct Tally {
  std::size_t numbers = 0;
  std::size_t only_point = 0;
  std::size_t only_comma = 0;
  std::vector<std::size_t> stray_rows;
  std::optional<std::size_t> ambiguous_row;

  void add(const NumberReadings& readings, std::size_t row) {
    ++numbers;
    only_point += readings.with_comma ? 0 : 1;
    only_comma += readings.with_point ? 0 : 1;
    if (!ambiguous_row && readings.with_point && readings.with_comma && readings.with_point != readings.with_comma) {
      ambiguous_row = row;
    }
  }
};

}  // namespace

NumberReadings parse_number(std::string_view cell) {
  cell = trim(cell);
  if (cell.size() > kLongestNumber) return {};
  const std::string folded = fold(cell);
  std::string_view text = without_units(folded);
  double sign = 1;
  for (const std::string_view mark : {"-", "−", "+"}) {
    if (!text.starts_with(mark)) continue;
    text = without_units(text.substr(mark.size()));
    sign = mark == "+" ? 1 : -1;
    break;
  }
  NumberReadings readings{unsigned_value(text, '.'), unsigned_value(text, ',')};
  if (readings.with_point) *readings.with_point *= sign;
  if (readings.with_comma) *readings.with_comma *= sign;
  return readings;
}

bool is_missing(std::string_view cell) {
  static constexpr auto kMarks = std::to_array<std::string_view>(
      {"",        "-",       "--",    "–",     "—",    ".",      "?",        "na",        "n/a",
       "n.a.",    "nan",     "nat",   "\\n",   "inf",  "-inf",   "infinity", "-infinity", "null",
       "#div/0!", "#value!", "#ref!", "#num!", "#n/a", "#name?", "#null!",   "(blank)"});
  cell = trim(cell);
  return cell.size() < 10 && std::ranges::find(kMarks, fold(cell)) != kMarks.end();
}

std::vector<std::optional<double>> read_numbers(const Table& table, std::size_t column, DecimalMark mark,
                                                const Monitor& monitor) {
  std::vector<NumberReadings> readings(table.rows());
  Tally tally;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    check_cancelled(monitor);
    readings[row] = parse_number(table.cell(row, column));
    if (readings[row].any()) {
      tally.add(readings[row], row);
    } else if (!is_missing(table.cell(row, column))) {
      tally.stray_rows.push_back(row);
      if (tally.stray_rows.size() * kNumbersPerStray > table.rows()) return {};
    }
  }
  if (tally.numbers == 0 || tally.stray_rows.size() * kNumbersPerStray > tally.numbers + tally.stray_rows.size())
    return {};

  const bool comma = mark == DecimalMark::automatic ? tally.only_comma > tally.only_point : mark == DecimalMark::comma;
  std::vector<std::optional<double>> values;
  values.reserve(readings.size());
  for (const auto& [with_point, with_comma] : readings) {
    values.push_back((comma && with_comma) || !with_point ? with_comma : with_point);
  }
  const auto place = [&](std::size_t row) {
    return fmt::format("Column {}, record {}: {}", in_quotes(table.columns()[column]), row + 1,
                       in_quotes(table.cell(row, column)));
  };
  if (!tally.stray_rows.empty()) {
    note(monitor, fmt::format("{} is not a number, and counts as blank ({} in all).", place(tally.stray_rows[0]),
                              counted(tally.stray_rows.size(), "such cell")));
  }
  if (mark == DecimalMark::automatic && tally.ambiguous_row && (tally.only_point > 0) == (tally.only_comma > 0)) {
    note(monitor, fmt::format("{} is read with a decimal {}. If that is wrong, pass --decimal-mark {}.",
                              place(*tally.ambiguous_row), comma ? "comma" : "point", comma ? "point" : "comma"));
  }
  return values;
}

}  // namespace conspect
