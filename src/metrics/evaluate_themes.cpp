#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "conspect/error.h"
#include "input/column_names.h"
#include "input/source.h"
#include "input/table_reader.h"
#include "metrics/evaluate.h"
#include "metrics/labels.h"
#include "metrics/partition_scores.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

namespace fs = std::filesystem;

Labels own_labels(const Table& result, const std::string& name) {
  // documents.csv renames an input's column that clashes with its own, such as "theme".
  return column_labels(result, column_named(result, name + "_input") ? name + "_input" : name, "--label");
}

std::vector<std::string> ids_of(const Table& result) {
  if (column_named(result, "id")) return column_labels(result, "id", "--label-file").values;
  throw InputError("--label-file: the result has no column \"id\" to match its records by");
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
      options.file.empty() ? own_labels(table, options.column) : joined_labels(ids_of(table), options, monitor);
  return score(table, *themes, labels, options.unplaced, monitor);
}

}  // namespace conspect
