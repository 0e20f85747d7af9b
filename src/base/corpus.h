#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conspect/input.h"

namespace conspect {

/// Records as they were read, in the input's order: text fields, and the other cells beside them.
struct Corpus {
  /// What to call the input: a file's name without its folders, or such as "a.csv and 2 more".
  std::string name;
  /// A row per record. Column names are unique.
  Table table;
  /// Per column: its wording, where an export has a code such as "Q7" for a name; else empty.
  std::vector<std::string> questions;
  /// Never empty.
  std::vector<std::size_t> text_columns;
  /// Whether a record's cells in them make one text.
  bool joins_texts = false;
  std::optional<std::size_t> question_column;
  std::optional<std::size_t> weight_column;
  std::optional<std::size_t> respondent_column;
  std::optional<std::size_t> id_column;
  std::optional<std::size_t> date_column;
  std::vector<std::size_t> compare_columns;
  /// Those of them that the user called scores.
  std::vector<std::size_t> score_columns;
  std::optional<std::size_t> group_column;
  std::vector<std::size_t> control_columns;
  /// Per record: its cell in the id column, else its number from 1.
  std::vector<std::string> ids;
  /// Per record: a hash of its id cell, else of its cells and how often they came before. Row order changes no key.
  std::vector<std::uint64_t> keys;
  /// Per record, when there is a date column: seconds since 1970, or nothing for a blank cell.
  std::vector<std::optional<std::int64_t>> dates;
  /// Per compare column: empty unless it holds numbers; then per record, its number, or nothing for a blank cell.
  std::vector<std::vector<std::optional<double>>> compare_numbers;
  /// The conditions of `InputOptions::where`; and if there are any, per record: whether it fails one.
  std::vector<std::string> conditions;
  std::vector<bool> left_out;
  /// Per record, when there is a weight column. A respondent's records have one weight.
  std::vector<double> weights;
  /// Per record, when there is a respondent column: a number below `size()` that a person's records share.
  std::vector<std::uint32_t> respondents;
  /// Who may read all the input files. Nobody else may read the outputs.
  std::filesystem::perms readers = std::filesystem::perms::all;

  /// What to call a column for people: its question, or else its name.
  const std::string& heading(std::size_t column) const {
    return column < questions.size() && !questions[column].empty() ? questions[column] : table.columns()[column];
  }
  std::size_t size() const { return table.rows(); }
  std::string_view text(Field field) const { return table.cell(field.record, field.column); }
  std::string_view text(const Source& source) const {
    return text(source.field).substr(source.start, source.end - source.start);
  }
  bool is_left_out(std::size_t record) const { return !left_out.empty() && left_out[record]; }
  double weight(std::size_t record) const { return weights.empty() ? 1 : weights[record]; }
  std::size_t respondent(std::size_t record) const { return respondents.empty() ? record : respondents[record]; }
};

}  // namespace conspect
