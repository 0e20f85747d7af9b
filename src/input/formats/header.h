#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/corpus.h"
#include "input/formats/row.h"

namespace conspect {

/// Where a table's records start, and what its columns are called.
struct Header {
  /// The header is the rows from `begin` up to `end`. Titles come before it and records after. It may be empty.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Blank for a column that the header does not name.
  std::vector<std::string> names;
  /// The wording under the names, where a second row has it.
  std::vector<std::string> questions;
  /// Per column: whether the records hold numbers, dates or codes there.
  std::vector<bool> holds_values;
};

/// Finds the header among a table's first rows, none of them blank. The records show what each column holds, and
/// the header is the row that names those columns without holding such values itself.
Header find_header(std::span<const Row> rows, const InputOptions& options);

/// Whether two rows have the same cells, apart from white space and blanks at the end.
bool same_cells(const Row& one, const Row& other);

}  // namespace conspect
