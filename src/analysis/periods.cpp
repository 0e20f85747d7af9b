#include "analysis/periods.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "analysis/census.h"
#include "base/corpus.h"

namespace conspect {

namespace {

namespace chrono = std::chrono;

constexpr std::int64_t kHour = 3600;
constexpr std::int64_t kDay = 24 * kHour;
constexpr std::int64_t kFirstMonday = 4 * kDay;
constexpr std::size_t kAnswersPerPeriod = 25;
constexpr std::size_t kFewestAllowed = 6;
constexpr std::size_t kMostAllowed = 36;
// One date in so many, at each end, has no say in the unit; it is gathered if it lies far from the rest. Of the early
// dates more are treated so, if the usual period would otherwise have far fewer answers than the mean one.
constexpr std::array<std::size_t, 3> kDatesPerStray{50, 20, 10};
constexpr std::size_t kSparseness = 4;
constexpr std::int64_t kFarPeriods = 3;

std::int64_t floor_divide(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

chrono::year_month_day day_of(std::int64_t time) {
  return chrono::sys_days(chrono::days(floor_divide(time, kDay)));
}

/// A unit of the calendar: so many seconds, or so many months. Its periods are numbered without gaps.
struct Step {
  std::string_view name;
  std::int64_t seconds = 0;
  std::int64_t months = 0;

  std::int64_t number_of(std::int64_t time) const {
    if (months == 0) return floor_divide(time - kFirstMonday, seconds);
    const chrono::year_month_day day = day_of(time);
    return floor_divide(std::int64_t{12} * static_cast<int>(day.year()) + static_cast<unsigned>(day.month()) - 1,
                        months);
  }

  std::int64_t start_of(std::int64_t number) const {
    if (months == 0) return kFirstMonday + number * seconds;
    const chrono::year_month month = chrono::year(0) / 1 + chrono::months(number * months);
    return chrono::sys_days(month / 1).time_since_epoch().count() * kDay;
  }

  Period describe(std::int64_t number) const {
    constexpr std::array kMonths{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    const std::int64_t time = start_of(number);
    const chrono::year_month_day date = day_of(time);
    const auto year = static_cast<int>(date.year());
    const auto month = static_cast<unsigned>(date.month());
    const auto day = static_cast<unsigned>(date.day());
    Period period{.start = fmt::format("{:04}-{:02}-{:02}", year, month, day)};
    period.label = months == 0    ? fmt::format("{} {} {}", day, kMonths[month - 1], year)
                   : months == 1  ? fmt::format("{} {}", kMonths[month - 1], year)
                   : months == 3  ? fmt::format("Q{} {}", (month + 2) / 3, year)
                   : months == 12 ? fmt::format("{}", year)
                                  : fmt::format("{}s", year);
    if (seconds == kHour) {
      const std::int64_t hour = (time - floor_divide(time, kDay) * kDay) / kHour;
      period.label += fmt::format(" {:02}:00", hour);
      period.start += fmt::format("T{:02}:00Z", hour);
    }
    return period;
  }
};

constexpr std::array kSteps = std::to_array<Step>({{"hour", kHour},
                                                   {"day", kDay},
                                                   {"week", 7 * kDay},
                                                   {"month", 0, 1},
                                                   {"quarter", 0, 3},
                                                   {"year", 0, 12},
                                                   {"decade", 0, 120},
                                                   {"century", 0, 1200}});

/// The coarsest unit that the dates are given in: each is then the start of such a period.
const Step* precision_of(std::span<const std::int64_t> times) {
  const Step* precision = kSteps.data();
  for (const Step& step : std::span(kSteps).first(6)) {
    if (std::ranges::all_of(times, [&](std::int64_t time) { return step.start_of(step.number_of(time)) == time; }))
      precision = &step;
  }
  return times.front() == times.back() ? std::min(precision, &kSteps[1]) : precision;
}

const Step* finest_step(const Step* step, std::int64_t early, std::int64_t late, std::size_t answers) {
  const auto allowed = static_cast<std::int64_t>(std::clamp(answers / kAnswersPerPeriod, kFewestAllowed, kMostAllowed));
  while (step != &kSteps.back() && step->number_of(late) - step->number_of(early) >= allowed) ++step;
  return step;
}

/// The answers' times, in order. A time may count for any number of answers.
struct Times {
  explicit Times(std::vector<std::pair<std::int64_t, std::size_t>> counted) {
    std::ranges::sort(counted);
    for (const auto& [time, count] : counted) {
      all.push_back(time);
      before.push_back(answers() + count);
    }
  }

  std::size_t answers() const { return before.back(); }
  std::int64_t of_rank(std::size_t rank) const {
    return all[std::ranges::upper_bound(before, rank) - before.begin() - 1];
  }
  std::size_t answers_before(std::int64_t time) const {
    return before[std::ranges::lower_bound(all, time) - all.begin()];
  }

  std::vector<std::int64_t> all;
  /// By time, and then for the end: the answers that come before.
  std::vector<std::size_t> before{0};
};

bool is_sparse(const Times& times, const Step& step, std::int64_t early, std::int64_t late) {
  std::vector<std::size_t> sizes;
  for (std::int64_t number = step.number_of(early); number <= step.number_of(late); ++number)
    sizes.push_back(times.answers_before(step.start_of(number + 1)) - times.answers_before(step.start_of(number)));
  std::ranges::sort(sizes);
  return kSparseness * sizes[sizes.size() / 2] * sizes.size() < times.answers();
}

}  // namespace

Periods divide_time(const Analysis& analysis) {
  const Corpus& corpus = *analysis.corpus;
  Periods periods{.group_of = GroupOf(corpus.size())};
  std::vector<std::pair<std::uint32_t, std::int64_t>> dated;
  std::vector<std::pair<std::int64_t, std::size_t>> counted;
  for (std::uint32_t record = 0; record < corpus.dates.size(); ++record) {
    if (!is_answer(analysis, record)) continue;
    if (const auto time = corpus.dates[record]) {
      dated.emplace_back(record, *time);
      counted.emplace_back(*time, answers_in(analysis, record));
    } else {
      periods.undated += answers_in(analysis, record);
    }
  }
  const Times times(std::move(counted));
  if (times.answers() == 0) return periods;
  const std::int64_t late = times.of_rank(times.answers() - 1 - times.answers() / kDatesPerStray[0]);
  const Step* precision = precision_of(times.all);
  const Step* step = precision;
  std::int64_t early = 0;
  for (const std::size_t dates : kDatesPerStray) {
    early = times.of_rank(times.answers() / dates);
    step = finest_step(precision, early, late, times.answers());
    if (!is_sparse(times, *step, early, late)) break;
  }
  periods.unit = step->name;
  const Step& named = *std::max(precision, &kSteps[1]);
  const auto [from, to] = std::pair(named.number_of(times.all.front()), named.number_of(times.all.back()));
  periods.range = named.describe(from).label + (from == to ? "" : " to " + named.describe(to).label);

  const bool gathers_early = step->number_of(early) - step->number_of(times.all.front()) > kFarPeriods;
  const bool gathers_late = step->number_of(times.all.back()) - step->number_of(late) > kFarPeriods;
  const std::int64_t first = gathers_early ? step->number_of(early) - 1 : step->number_of(times.all.front());
  const std::int64_t last = gathers_late ? step->number_of(late) + 1 : step->number_of(times.all.back());
  for (std::int64_t number = first; number <= last; ++number) periods.all.push_back(step->describe(number));
  // A period is whole if the dates miss no more than a tenth of it.
  const std::int64_t slack = (step->start_of(first + 1) - step->start_of(first)) / 10;
  const std::int64_t end = precision->start_of(precision->number_of(times.all.back()) + 1);
  if (times.all.front() - step->start_of(first) > slack) periods.all.front().is_partial = true;
  if (step->start_of(last + 1) - end > slack) periods.all.back().is_partial = true;
  if (gathers_early) periods.all.front() = {"Before " + step->describe(first + 1).label, "", false, true};
  if (gathers_late)
    periods.all.back() = {"After " + step->describe(last - 1).label, periods.all.back().start, false, true};
  for (const auto& [record, time] : dated)
    periods.group_of[record] = std::clamp(step->number_of(time), first, last) - first;
  return periods;
}

}  // namespace conspect
