#pragma once

#include <optional>
#include <span>
#include <vector>

#include "conspect/analysis.h"

namespace conspect {

/// Some respondents: the people of the respondent column, or without one, records.
struct Count {
  std::size_t raw = 0;
  /// Equal to `raw` if there are no weights.
  double weighted = 0;

  bool operator==(const Count&) const = default;
};

/// Who speaks of a theme. Each respondent counts once.
struct Reach {
  /// Those who mention it, and those of them for whom it is a text's main theme.
  Count mention;
  Count main;
  /// Those who mention it, by the tones of their mentions: one side, both, or neither.
  std::size_t positive = 0;
  std::size_t negative = 0;
  std::size_t mixed = 0;
  std::size_t unclear = 0;

  /// Whether each side has several respondents, and at least a quarter of those who take one.
  bool is_divided() const;
  bool operator==(const Reach&) const = default;
};

struct Tally {
  /// What shares are of: the respondents with a text that was not set aside.
  Count base;
  /// Those of them who mention no theme.
  Count none;
  /// In the order of `all_levels`.
  std::vector<Reach> reaches;
};

/// What one record says of one theme, of any level.
struct Coding {
  std::uint32_t record = 0;
  /// An index into `all_levels`.
  std::uint32_t theme = 0;
  bool is_main = false;
  bool has_positive = false;
  bool has_negative = false;
};

/// In the order of the records, and then of the themes. A record always mentions its main theme.
std::vector<Coding> code_records(const Analysis& analysis);

Tally tally(const Analysis& analysis);

/// One for each of so many groups. `group_of` is by record; a record without a group is in none.
std::vector<Tally> tally_groups(const Analysis& analysis, std::span<const std::optional<std::uint32_t>> group_of,
                                std::size_t groups);

/// Where one of the analysis's own themes, of any level, stands in `all_levels`.
std::size_t index_of(const Theme& theme, const Analysis& analysis);

}  // namespace conspect
