#pragma once

#include <string>
#include <vector>

#include "base/corpus.h"

namespace conspect {

/// How one input was read.
struct Layout {
  /// Without its folders.
  std::string name;
  /// For people: "CSV, with semicolons", "JSON Lines".
  std::string format;
  /// Empty for a format that fixes its own. For a folder, all that were found.
  std::string encoding;
  /// Of a workbook: the sheet that was read, and all that it has.
  std::string sheet;
  std::vector<std::string> sheets;
  /// Of JSON: the path of the records, such as "items[]"; empty when they are at the top.
  std::string records_path;
  /// The line or row of the column names, from 1; 0 if there is none.
  std::size_t header_row = 0;
  /// How many rows the header takes.
  std::size_t header_rows = 0;
  /// Rows that are neither blank, the header nor records: titles, totals and repeats of the header.
  std::size_t skipped_rows = 0;
  std::size_t records = 0;
};

/// A corpus, with an account of how it was read.
struct Inspection {
  Corpus corpus;
  /// One for each input.
  std::vector<Layout> inputs;
  /// Other columns that hold free text, the likeliest first.
  std::vector<std::size_t> runners_up;
  /// Per column: the cells that hold more than white space.
  std::vector<std::size_t> non_empty;
};

/// Reads as `read_corpus` does.
Inspection inspect_input(const InputOptions& options, const Monitor& monitor = {});

}  // namespace conspect
