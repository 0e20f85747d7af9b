#include "metrics/labels.h"

#include <fmt/core.h>

#include <unordered_map>

#include "base/corpus.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "input/table_reader.h"
#include "metrics/cluster_measures.h"
#include "metrics/partition_scores.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

Labels column_labels(const Table& table, std::string_view column, std::string_view option) {
  const std::size_t found = find_column(table, column, option);
  Labels labels{table.columns()[found]};
  for (std::size_t row = 0; row < table.rows(); ++row) labels.values.emplace_back(trim(table.cell(row, found)));
  return labels;
}

Labels joined_labels(std::span<const std::string> ids, const LabelOptions& options, const Monitor& monitor) {
  const Table table = read_table(options.file, {}, monitor);
  const std::size_t column = find_column(table, options.column, "--label");
  const std::size_t id_column = find_column(table, options.id.empty() ? "id" : options.id, "--id");
  std::unordered_map<std::string_view, std::string_view> by_id;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string_view id = trim(table.cell(row, id_column));
    const std::string_view label = trim(table.cell(row, column));
    if (!id.empty() && !label.empty() && by_id.emplace(id, label).first->second != label) {
      throw InputError(fmt::format("{} gives the id {} two labels; keep one", options.file.string(), in_quotes(id)));
    }
  }
  Labels labels{table.columns()[column]};
  for (const std::string& given : ids) {
    std::string_view id = trim(given);
    // documents.csv puts an apostrophe before what a spreadsheet would take for a formula.
    if (id.starts_with('\'') && !by_id.contains(id)) id.remove_prefix(1);
    const auto found = by_id.find(id);
    labels.values.emplace_back(found == by_id.end() ? "" : found->second);
  }
  return labels;
}

std::optional<double> purity_of(std::span<const std::uint32_t> cluster_of, std::span<const std::string> labels) {
  std::unordered_map<std::string_view, std::uint32_t> numbers;
  std::vector<std::uint32_t> classes;
  std::vector<std::uint32_t> clusters;
  for (std::size_t record = 0; record < labels.size(); ++record) {
    if (labels[record].empty() || cluster_of[record] == kNoCluster) continue;
    classes.push_back(numbers.try_emplace(labels[record], numbers.size()).first->second);
    clusters.push_back(cluster_of[record]);
  }
  if (classes.empty()) return std::nullopt;
  return compare_partitions(classes, clusters).purity;
}

}  // namespace conspect
