#pragma once

#include <string_view>
#include <vector>

namespace conspect {

/// The lines under a title in square brackets.
struct List {
  std::string_view title;
  std::vector<std::string_view> lines;

  /// The parts of its lines between separators, trimmed.
  std::vector<std::string_view> entries(char separator) const;
};

/// The lists of an embedded file, in order; none if there is no such file. A line that begins with "#" is a comment.
std::vector<List> read_lists(std::string_view path);

}  // namespace conspect
