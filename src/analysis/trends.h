#pragma once

#include <optional>
#include <vector>

#include "analysis/comparisons.h"
#include "analysis/labels.h"
#include "analysis/periods.h"

namespace conspect {

enum class Movement { kRising, kFalling, kNew, kSpike };

/// The value of a category whose changing share of the answers does most to explain a trend.
struct Mix {
  /// Indices into the comparisons, and into that one's labels.
  std::size_t comparison = 0;
  std::size_t group = 0;
  Fraction before;
  Fraction after;
};

struct Trend {
  std::uint32_t theme = 0;
  Movement movement = Movement::kRising;
  /// The theme's share before this period, and from it on. For a spike: in all other periods, and in this one.
  std::size_t period = 0;
  Fraction before;
  Fraction after;
  /// Corrected for the themes, the kinds of movement and the periods that were tried.
  double p = 1;
  /// Set if the movement vanishes within the values of a category: it is then a change of mix, and no trend.
  std::optional<Mix> mix;
};

struct Timeline {
  Periods periods;
  Crosstab table;
  /// At most one for a theme; the surest first, and changes of mix last.
  std::vector<Trend> trends;
};

/// The correction also covers the study's other `questions`.
Timeline follow_themes(const Analysis& analysis, std::span<const Coding> codings,
                       std::span<const Comparison> comparisons, std::size_t questions);

/// "rising", "falling", "new", "spike" or "change of mix".
std::string_view name_of(const Trend& trend);

}  // namespace conspect
