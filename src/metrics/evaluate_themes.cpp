#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "conspect/error.h"
#include "conspect/evaluate.h"
#include "input/column_names.h"
#include "input/source.h"
#include "input/table_reader.h"
#include "metrics/partition_scores.h"
#include "text/unicode.h"

namespace conspect {

namespace {

namespace fs = std::filesystem;

Table read_table(const fs::path& file, const InputOptions& options, const Monitor& monitor) {
  Layout layout{.name = file == "-" ? "standard input" : file.string()};
  TableBuilder builder(monitor);
  builder.start_input(layout.name);
  open_reader(file, {layout.name, options, monitor}, layout)->read(builder, layout);
  return builder.take();
}

std::optional<std::size_t> column_named(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns(), name_key(name), name_key);
  return found == table.columns().end() ? std::nullopt : std::optional(found - table.columns().begin());
}

/// A label for each record of a result; empty where it has none.
struct Labels {
  std::string column;
  std::vector<std::string> values;
};

Labels own_labels(const Table& result, const std::string& name) {
  // documents.csv renames an input's column that clashes with its own, such as "theme".
  const std::optional<std::size_t> renamed = column_named(result, name + "_input");
  const std::size_t column = renamed ? *renamed : find_column(result, name, "--label");
  Labels labels{result.columns()[column]};
  for (std::size_t row = 0; row < result.rows(); ++row) labels.values.emplace_back(trim(result.cell(row, column)));
  return labels;
}

Labels joined_labels(const Table& result, const LabelOptions& options, const Monitor& monitor) {
  const std::optional<std::size_t> own_ids = column_named(result, "id");
  if (!own_ids) throw InputError("--label-file: the result has no column \"id\" to match its records by");
  const Table table = read_table(options.file, {}, monitor);
  const std::size_t column = find_column(table, options.column, "--label");
  const std::size_t ids = find_column(table, options.id.empty() ? "id" : options.id, "--id");
  std::unordered_map<std::string_view, std::string_view> by_id;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string_view id = trim(table.cell(row, ids));
    const std::string_view label = trim(table.cell(row, column));
    if (!id.empty() && !label.empty() && by_id.emplace(id, label).first->second != label) {
      throw InputError(fmt::format("{} gives the id {} two labels; keep one", options.file.string(), in_quotes(id)));
    }
  }
  Labels labels{table.columns()[column]};
  for (std::size_t row = 0; row < result.rows(); ++row) {
    std::string_view id = trim(result.cell(row, *own_ids));
    // documents.csv puts an apostrophe before what a spreadsheet would take for a formula.
    if (id.starts_with('\'') && !by_id.contains(id)) id.remove_prefix(1);
    const auto found = by_id.find(id);
    labels.values.emplace_back(found == by_id.end() ? "" : found->second);
  }
  return labels;
}

/// Gives equal names equal numbers, from 0.
class Numbering {
 public:
  std::uint32_t operator()(std::string_view name) { return numbers_.try_emplace(name, numbers_.size()).first->second; }
  std::size_t size() const { return numbers_.size(); }

 private:
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

LabelEvaluation score(const Table& result, std::size_t theme_column, const Labels& labels, UnplacedRule rule,
                      const Monitor& monitor) {
  LabelEvaluation evaluation{.column = labels.column, .records = result.rows()};
  const std::optional<std::size_t> notes = column_named(result, "note");
  Numbering label_numbers;
  Numbering theme_numbers;
  std::vector<std::uint32_t> classes;
  std::vector<std::uint32_t> groups;
  for (std::size_t row = 0; row < result.rows(); ++row) {
    const std::string_view theme = trim(result.cell(row, theme_column));
    if (labels.values[row].empty()) {
      ++evaluation.unlabelled;
    } else if (theme.empty() && notes && result.cell(row, *notes) == "set aside: blank") {
      ++evaluation.blank;
    } else {
      evaluation.unplaced += theme.empty() ? 1 : 0;
      if (theme.empty() && rule == UnplacedRule::omit) continue;
      const std::size_t no_theme = result.rows() + (rule == UnplacedRule::separate ? row : 0);
      classes.push_back(label_numbers(labels.values[row]));
      groups.push_back(theme.empty() ? no_theme : theme_numbers(theme));
    }
  }
  evaluation.scored = classes.size();
  evaluation.labels = label_numbers.size();
  evaluation.themes = theme_numbers.size();
  if (evaluation.themes == 0) {
    throw InputError(
        fmt::format("--label {}: no record has both a label there and a theme. Check the column and, with "
                    "--label-file, that the ids are those of the result",
                    in_quotes(labels.column)));
  }
  evaluation.scores = compare_partitions(classes, groups, monitor);
  if (rule == UnplacedRule::separate) {
    evaluation.scores.purity -= static_cast<double>(evaluation.unplaced) / static_cast<double>(evaluation.scored);
  }
  return evaluation;
}

}  // namespace

LabelEvaluation evaluate_themes(const fs::path& result, const LabelOptions& options, const Monitor& monitor) {
  std::error_code missing;
  const fs::path file = fs::is_directory(result, missing) ? result / "documents.csv" : result;
  InputOptions reading;
  if (extension_of(file) == ".csv") reading.header_row = 1;
  const Table table = read_table(file, reading, monitor);
  const std::optional<std::size_t> themes = column_named(table, "theme_id");
  if (!themes) {
    throw InputError(
        fmt::format("{} has no column \"theme_id\"; name the folder of a run, or its documents.csv", file.string()));
  }
  const Labels labels =
      options.file.empty() ? own_labels(table, options.column) : joined_labels(table, options, monitor);
  return score(table, *themes, labels, options.unplaced, monitor);
}

}  // namespace conspect
