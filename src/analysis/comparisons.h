#pragma once

#include <optional>
#include <vector>

#include "analysis/panel.h"

namespace conspect {

/// A p-value below this, once it is multiplied by the number of tests (Bonferroni), makes a finding.
inline constexpr double kSignificance = 0.05;

/// A theme that one value of a category has more or less of than the other values have.
struct Difference {
  std::uint32_t theme = 0;
  std::uint32_t group = 0;
  bool is_more = false;
  /// Corrected.
  double p = 1;
};

/// The mean of a score over respondents. One who has several answers counts with their mean.
struct MeanScore {
  std::size_t respondents = 0;
  /// Nothing if they have no weight.
  std::optional<double> mean;
  /// Of 95%, within the score's range. Nothing for too few respondents.
  std::optional<std::pair<double, double>> interval;
  /// For a theme: the mean of all, less that of the respondents who do not mention it.
  double pull = 0;
  /// Corrected: of its mean being that of those others.
  double p = 1;

  bool differs() const { return p < kSignificance; }
};

/// How the themes go with one compared column.
struct Comparison {
  /// An index into the table's columns.
  std::size_t column = 0;
  Groups groups;
  Crosstab table;
  /// For a category; the surest first.
  std::vector<Difference> differences;
  /// For a score: its range, its mean, and its mean by theme.
  std::pair<double, double> range;
  MeanScore overall;
  std::vector<MeanScore> means;

  /// The themes whose means differ on that side, the strongest pull first.
  std::vector<std::uint32_t> pulling(bool down) const;
};

/// `compared` is an index into `Corpus::compare_columns`. The correction also covers the study's other `questions`.
Comparison compare_themes(const Analysis& analysis, std::span<const Coding> codings, std::size_t compared,
                          std::size_t questions);

}  // namespace conspect
