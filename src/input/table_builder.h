#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/corpus.h"
#include "conspect/monitor.h"

namespace conspect {

/// Gathers the records of one or more inputs in a table, matching their columns by name, and holds it to the limits.
class TableBuilder {
 public:
  explicit TableBuilder(Monitor monitor) : monitor_(std::move(monitor)) {}

  /// Begins the next input; errors name it.
  void start_input(std::string name);
  /// From now on each record gets its input's name, in a column of its own.
  void label_inputs() { labels_inputs_ = true; }
  /// Gives the current input one more column, and returns its position there. A repeated name gets a number.
  std::size_t add_column(std::string_view name, std::string_view question = {});
  /// `cells` follow the current input's columns, and may stop short.
  void add_record(std::span<const std::string> cells);
  /// Gives the current input, which has no columns yet, those of `given` and its rows. `questions` are by column.
  void add_table(const Table& given, std::span<const std::string> questions = {});

  /// For each column of the current input, its index in the table.
  const std::vector<std::size_t>& input_columns() const { return input_columns_; }
  /// For each column of the table: the question that it answers, if the input gives that apart from its name.
  const std::vector<std::string>& questions() const { return questions_; }
  const Table& table() const { return table_; }
  Table take() { return std::move(table_); }

 private:
  std::size_t add_label_column();

  Monitor monitor_;
  Table table_;
  std::vector<std::string> questions_;
  std::unordered_map<std::string, std::size_t> index_of_;  // by name_key
  std::string input_;
  std::size_t first_row_ = 0;
  std::vector<std::size_t> input_columns_;
  std::unordered_map<std::string, std::size_t> uses_;  // in the current input, by name_key
  std::vector<std::string_view> row_;
  std::size_t bytes_ = 0;
  bool labels_inputs_ = false;
  std::optional<std::size_t> label_column_;
};

}  // namespace conspect
