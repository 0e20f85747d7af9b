#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conspect/analysis.h"

namespace conspect {

/// By record: its group, if it is in one.
using GroupOf = std::vector<std::optional<std::uint32_t>>;

/// A question's answers, divided by their cells in a compared column.
struct Groups {
  /// Whether the column is read as a score, and not as a category; and why, as in "its values are not numbers".
  bool is_score = false;
  std::string_view reason;
  /// In the order of their numbers if they have any, else the largest first. A score with many values has ranges.
  std::vector<std::string> labels;
  /// Nothing if the record is set aside, its cell is blank, or its value is left out.
  GroupOf group_of;
  /// The answers that are in no group, for those last two reasons.
  std::size_t blank = 0;
  std::size_t rare = 0;
  /// The values left out, the commonest first: a category's beyond the 50 commonest, or a score's that are no numbers.
  std::vector<std::string> left_out;
};

/// `compared` is an index into `Corpus::compare_columns`.
Groups group_answers(const Analysis& analysis, std::size_t compared);

}  // namespace conspect
