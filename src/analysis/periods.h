#pragma once

#include <string>
#include <vector>

#include "analysis/groups.h"

namespace conspect {

struct Period {
  /// Such as "Mar 2026"; a week is named by its Monday. A few far dates are gathered as "Before Mar 2026".
  std::string label;
  /// In ISO 8601, in UTC; empty for what comes before.
  std::string start;
  /// Whether the dates cover only a part of it.
  bool is_partial = false;
  bool is_gathered = false;
};

/// A question's answers, divided by the calendar.
struct Periods {
  /// "hour", "day", "week", "month", "quarter", "year", "decade" or "century".
  std::string_view unit;
  /// Such as "1 Jan 2026 to 30 Jun 2026".
  std::string range;
  /// With no gaps; empty if no answer has a date.
  std::vector<Period> all;
  GroupOf group_of;
  std::size_t undated = 0;
};

/// Takes the finest unit that gives few enough periods, with enough answers in each, and is no finer than the dates.
Periods divide_time(const Analysis& analysis);

}  // namespace conspect
