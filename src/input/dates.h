#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace conspect {

/// A cell's moment, in seconds since 1970, in each order that it fits. A date that spells out its order, by a
/// month's name or a leading year of four digits, is the same in all three.
struct DateReadings {
  std::optional<std::int64_t> day_first;
  std::optional<std::int64_t> month_first;
  std::optional<std::int64_t> year_first;

  bool any() const { return day_first || month_first || year_first; }
};

/// Reads a date in figures or with a month's name, and any time. An offset from UTC is taken off.
DateReadings parse_written_date(std::string_view cell);

/// Also reads a bare number, by its size: a year, 20240131, a spreadsheet's serial or a Unix time.
DateReadings parse_date(std::string_view cell);

/// The moment of a spreadsheet's day number, to the nearest second.
std::int64_t serial_to_seconds(double serial, bool from_1904);

/// "2024-01-31 09:30:00", or "2024-01-31" at midnight.
std::string iso_date(std::int64_t seconds);

}  // namespace conspect
