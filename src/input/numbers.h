#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/corpus.h"

namespace conspect {

/// A cell's value with each decimal mark. "1,234" has both, "12,5" only the second.
struct NumberReadings {
  std::optional<double> with_point;
  std::optional<double> with_comma;

  bool any() const { return with_point || with_comma; }
};

/// Allows a sign, groups of thousands, an exponent, and a currency or per cent sign at either end.
NumberReadings parse_number(std::string_view cell);

/// Blank, or a program's mark for no value: "NA", "null", "-", "#DIV/0!".
bool is_missing(std::string_view cell);

/// A value or nothing for each row; empty if the column does not hold numbers.
std::vector<std::optional<double>> read_numbers(const Table& table, std::size_t column, DecimalMark mark,
                                                const Monitor& monitor);

}  // namespace conspect
