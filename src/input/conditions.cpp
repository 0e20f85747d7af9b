#include "input/conditions.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

#include "base/indices.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "input/date_column.h"
#include "input/dates.h"
#include "input/numbers.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using Values = std::vector<std::optional<double>>;

/// Both ends are within it. A month or a day is a range of seconds, and a number is a range by itself.
struct Range {
  double least = -HUGE_VAL;
  double most = HUGE_VAL;
};

/// "2024", "2024-06", "2024-06-30", or that with a time.
std::optional<Range> parse_period(std::string_view text) {
  using namespace std::chrono;
  const std::vector<std::string_view> parts = split(text, '-');
  if (parts[0].size() != 4) return std::nullopt;
  std::string first_day(text);
  for (std::size_t part = parts.size(); part < 3; ++part) first_day += "-01";
  const auto start = parse_written_date(first_day).year_first;
  if (!start) return std::nullopt;
  const sys_days day = floor<days>(sys_seconds(seconds(*start)));
  sys_seconds next = day + days(1);
  if (parts.size() < 3) next = sys_days(year_month_day(day) + months(parts.size() == 1 ? 12 : 1));
  if (text.find(':') != std::string_view::npos) next = sys_seconds(seconds(*start + 1));
  return Range{static_cast<double>(*start), static_cast<double>(next.time_since_epoch().count() - 1)};
}

class Condition {
 public:
  Condition(std::string_view text, const Corpus& corpus, const InputOptions& options, Absence absence)
      : option_("--where " + in_quotes(text)), corpus_(corpus), options_(options), absence_(absence) {
    constexpr std::string_view kSigns = "=!<>";
    std::size_t sign = text.find_first_of(kSigns);
    // A column's name may hold such signs too.
    for (std::size_t at = sign; at != std::string_view::npos; at = text.find_first_of(kSigns, at + 1)) {
      if (std::ranges::count(corpus.table.columns(), trim(text.substr(0, at))) > 0) sign = at;
    }
    if (sign == std::string_view::npos || sign == 0 || (text[sign] == '!' && !text.substr(sign).starts_with("!=")))
      refuse("write a column, a sign and a value, as in app=Maps, stars<=2, stars=2..4 or day>=2024-06");
    column_ = column_meant(corpus, trim(text.substr(0, sign)), "--where");
    const std::size_t length = text.substr(sign + 1).starts_with('=') ? 2 : 1;
    sign_ = text[sign] == '=' ? "=" : text.substr(sign, length);
    value_ = trim(text.substr(sign + length));
  }

  std::size_t column() const { return column_; }
  bool is_equality() const { return sign_ == "="; }

  /// By record.
  std::vector<bool> evaluate() const {
    std::vector<bool> holds(corpus_.size());
    if (sign_[0] == '<' || sign_[0] == '>') {
      mark_range(sign_[0] == '>' ? value_ : "", sign_[0] == '<' ? value_ : "", holds);
    } else if (!mark_value(value_, holds)) {
      for (const std::string_view value : split(value_, value_.find('|') != std::string_view::npos ? '|' : ','))
        mark_any(trim(value), holds);
    }
    if (sign_ == "!=") holds.flip();
    return holds;
  }

 private:
  [[noreturn]] void refuse(std::string_view reason) const { throw InputError(fmt::format("{}: {}.", option_, reason)); }
  std::string_view cell(std::size_t record) const { return trim(corpus_.table.cell(record, column_)); }

  bool mark_value(std::string_view value, std::vector<bool>& holds) const {
    const std::string wanted = fold(value);
    bool is_found = false;
    for (std::size_t record = 0; record < holds.size(); ++record) {
      if (fold(cell(record)) == wanted) holds[record] = is_found = true;
    }
    return is_found;
  }

  void mark_any(std::string_view value, std::vector<bool>& holds) const {
    if (mark_value(value, holds) || value.empty()) return;
    if (const std::size_t dots = value.find(".."); dots != std::string_view::npos)
      return mark_range(trim(value.substr(0, dots)), trim(value.substr(dots + 2)), holds);
    if (parse_period(value) || (parse_number(value).any() && !numbers().empty()))
      return mark_range(value, value, holds);
    if (absence_ == Absence::kExpected) return;
    constexpr std::size_t kMostNamed = 8;
    std::map<std::string_view, std::size_t> records;
    for (std::size_t record = 0; record < holds.size(); ++record) ++records[cell(record)];
    std::vector<std::pair<std::size_t, std::string_view>> counts;
    counts.reserve(records.size());
    for (const auto& [own, count] : records) counts.emplace_back(count, own);
    std::vector<std::string> commonest;
    for (const std::uint32_t index : best_first(counts, kMostNamed))
      commonest.push_back(in_quotes(counts[index].second));
    refuse(
        fmt::format("no record has {} there. The commonest values: {}", in_quotes(value), fmt::join(commonest, ", ")));
  }

  Values numbers() const { return read_numbers(corpus_.table, column_, options_.decimal_mark, {}); }

  Values dates() const {
    const auto dates = column_ == corpus_.date_column
                           ? corpus_.dates
                           : read_dates(corpus_.table, column_, options_.date_order, {}, "--where");
    return {dates.begin(), dates.end()};
  }

  Range parse_bound(std::string_view bound, bool is_date) const {
    if (bound.empty()) return {};
    if (is_date) {
      if (const auto period = parse_period(bound)) return *period;
      refuse(in_quotes(bound) + " is not a date such as 2024, 2024-06 or 2024-06-30");
    }
    const NumberReadings readings = parse_number(bound);
    const auto number =
        options_.decimal_mark == DecimalMark::comma || !readings.with_point ? readings.with_comma : readings.with_point;
    if (!number) refuse(in_quotes(bound) + " is not a number");
    return {*number, *number};
  }

  /// An empty end is open. A blank cell is in no range.
  void mark_range(std::string_view from, std::string_view to, std::vector<bool>& holds) const {
    if (from.empty() && to.empty()) refuse("the value is missing");
    const std::string_view either = from.empty() ? to : from;
    const bool is_period = parse_period(either).has_value();
    Values values = column_ == corpus_.date_column || (is_period && either.size() > 4) ? Values() : numbers();
    const bool is_date = values.empty();
    if (is_date && !is_period && column_ != corpus_.date_column)
      refuse("a range needs a column of numbers, or one of dates and a value such as 2024-06-30");
    if (is_date) values = dates();
    const Range low = parse_bound(from, is_date);
    const Range high = parse_bound(to, is_date);
    const Range range{sign_ == ">" ? std::nextafter(low.most, HUGE_VAL) : low.least,
                      sign_ == "<" ? std::nextafter(high.least, -HUGE_VAL) : high.most};
    for (std::size_t record = 0; record < holds.size(); ++record) {
      if (const auto value = values[record]; value && *value >= range.least && *value <= range.most)
        holds[record] = true;
    }
  }

  std::string option_;
  const Corpus& corpus_;
  const InputOptions& options_;
  Absence absence_;
  std::size_t column_ = 0;
  std::string_view sign_;
  std::string_view value_;
};

}  // namespace

void apply_conditions(const InputOptions& options, Absence absence, Corpus& corpus, const Monitor& monitor) {
  if (options.where.empty()) return;
  // No record could meet two equalities on one column, so there either will do.
  std::map<std::pair<std::size_t, std::size_t>, std::vector<bool>> demands;
  for (std::size_t index = 0; index < options.where.size(); ++index) {
    check_cancelled(monitor);
    const Condition condition(options.where[index], corpus, options, absence);
    const std::vector<bool> holds = condition.evaluate();
    std::vector<bool>& met = demands[{condition.column(), condition.is_equality() ? 0 : index + 1}];
    met.resize(corpus.size());
    for (std::size_t record = 0; record < corpus.size(); ++record) met[record] = met[record] || holds[record];
  }
  corpus.conditions = options.where;
  corpus.left_out.assign(corpus.size(), false);
  for (const auto& [key, met] : demands) {
    for (std::size_t record = 0; record < corpus.size(); ++record)
      corpus.left_out[record] = corpus.left_out[record] || !met[record];
  }
  const auto left_out = static_cast<std::size_t>(std::count(corpus.left_out.begin(), corpus.left_out.end(), true));
  if (left_out == corpus.size() && absence == Absence::kSlip) {
    throw InputError(fmt::format("--where: none of the {} meets {}. Loosen a condition.",
                                 counted(corpus.size(), "record"), fmt::join(options.where, " and ")));
  }
  note(monitor, fmt::format("--where keeps {} of {}, and leaves out {}", with_commas(corpus.size() - left_out),
                            counted(corpus.size(), "record"), with_commas(left_out)));
}

}  // namespace conspect
