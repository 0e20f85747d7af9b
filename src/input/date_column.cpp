#include "input/date_column.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/task.h"
#include "conspect/error.h"
#include "input/dates.h"
#include "input/numbers.h"
#include "text/display.h"

namespace conspect {

namespace {

/// A column of dates may hold one other value in this many.
constexpr std::size_t kDatesPerStray = 20;

/// The whole column, read in one order.
struct Reading {
  DateOrder order;
  std::string_view option;
  std::string_view name;
  std::vector<std::optional<std::int64_t>> dates;
  /// The first date that does not fit.
  std::optional<std::size_t> misfit_row;
  std::int64_t earliest = INT64_MAX;
  std::int64_t latest = INT64_MIN;

  void add(std::optional<std::int64_t> date, bool is_date) {
    if (is_date && !date && !misfit_row) misfit_row = dates.size();
    dates.push_back(date);
    earliest = std::min(earliest, date.value_or(earliest));
    latest = std::max(latest, date.value_or(latest));
  }
  std::int64_t span() const { return latest > earliest ? latest - earliest : 0; }
};

class DateColumn {
 public:
  DateColumn(const Table& table, std::size_t column, const Monitor& monitor, std::string_view option)
      : table_(table), column_(column), option_(option) {
    std::size_t dates = 0;
    std::vector<std::size_t> strays;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      check_cancelled(monitor);
      const DateReadings cell = parse_date(table.cell(row, column));
      readings_[0].add(cell.day_first, cell.any());
      readings_[1].add(cell.month_first, cell.any());
      readings_[2].add(cell.year_first, cell.any());
      dates += cell.any() ? 1 : 0;
      if (!cell.any() && !is_missing(table.cell(row, column)) && table.cell(row, column) != "None")
        strays.push_back(row);
      if (strays.size() * kDatesPerStray > table.rows()) break;
    }
    if (strays.size() * kDatesPerStray > dates + strays.size()) {
      refuse(fmt::format("{} is not a date. Name another column, or write dates as 2024-01-31.", cell(strays[0])));
    }
    if (dates == 0) refuse("the column is blank. Name another, or leave the option out.");
    if (strays.empty()) return;
    note(monitor,
         fmt::format("Column {}: {} is not a date, and counts as blank ({} in all).",
                     in_quotes(table.columns()[column]), cell(strays[0]), counted(strays.size(), "such cell")));
  }

  Reading& in_order(DateOrder order) {
    Reading& reading = *std::ranges::find(readings_, order, &Reading::order);
    if (reading.misfit_row) {
      refuse(fmt::format("{} is not a date with the {} first. Correct it, or change --date-order.",
                         cell(*reading.misfit_row), reading.name));
    }
    return reading;
  }

  Reading& in_the_only_order() {
    auto& [day_first, month_first, year_first] = readings_;
    if (day_first.misfit_row && month_first.misfit_row) {
      if (!year_first.misfit_row) return year_first;
      refuse(fmt::format("no one order fits: {} cannot have the day first, nor {} the month. Write them all alike.",
                         cell(*day_first.misfit_row), cell(*month_first.misfit_row)));
    }
    Reading& chosen = day_first.misfit_row ? month_first : day_first;
    if (!month_first.misfit_row) require_same(chosen, month_first);
    // Nearly any 31/01/24 is also a date in 2031. That is a rival only if it keeps the dates closer together.
    if (!year_first.misfit_row && year_first.span() < chosen.span()) require_same(chosen, year_first);
    return chosen;
  }

 private:
  std::string cell(std::size_t row) const {
    return fmt::format("{} in record {}", in_quotes(table_.cell(row, column_)), row + 1);
  }

  [[noreturn]] void refuse(std::string_view reason) const {
    throw InputError(fmt::format("{} {}: {}", option_, in_quotes(table_.columns()[column_]), reason));
  }

  void require_same(const Reading& one, const Reading& other) const {
    const auto [first, second] = std::ranges::mismatch(one.dates, other.dates);
    if (first == one.dates.end()) return;
    refuse(
        fmt::format("{} is {} with the {} first and {} with the {} first, and both orders fit the whole column. "
                    "Pass --date-order {} or --date-order {}.",
                    cell(first - one.dates.begin()), iso_date(first->value_or(0)), one.name,
                    iso_date(second->value_or(0)), other.name, one.option, other.option));
  }

  const Table& table_;
  std::size_t column_;
  std::string_view option_;
  std::array<Reading, 3> readings_{{{DateOrder::day_first, "dmy", "day"},
                                    {DateOrder::month_first, "mdy", "month"},
                                    {DateOrder::year_first, "ymd", "year"}}};
};

}  // namespace

std::vector<std::optional<std::int64_t>> read_dates(const Table& table, std::size_t column, DateOrder order,
                                                    const Monitor& monitor, std::string_view option) {
  DateColumn dates(table, column, monitor, option);
  return std::move((order == DateOrder::automatic ? dates.in_the_only_order() : dates.in_order(order)).dates);
}

}  // namespace conspect
