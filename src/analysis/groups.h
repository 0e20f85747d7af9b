#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conspect/analysis.h"

namespace conspect {

/// A question's answers, divided by their cells in a compared column.
struct Groups {
  /// In the order of their numbers if they have any, else the largest first.
  std::vector<std::string> labels;
  /// By record; nothing if it is set aside, its cell is blank, or its value is not among the commonest.
  std::vector<std::optional<std::uint32_t>> group_of;
  /// The answers that are in no group, for those last two reasons.
  std::size_t blank = 0;
  std::size_t rare = 0;
};

/// `compared` is an index into `Corpus::compare_columns`.
Groups group_answers(const Analysis& analysis, std::size_t compared);

}  // namespace conspect
