#include "themes/controls.h"

#include <algorithm>
#include <map>

#include "base/indices.h"
#include "base/vector_math.h"
#include "graph/graph.h"
#include "input/numbers.h"
#include "themes/fit.h"

namespace conspect {

namespace {

constexpr std::size_t kMostNumberGroups = 12;
constexpr std::size_t kNumberBins = 10;
constexpr std::size_t kSmallestGroup = 3;
// The mean of a few texts is mostly their own subjects, so it is drawn towards the mean of all as by so many texts.
constexpr float kGroupPriorTexts = 3;
constexpr std::size_t kLongestValue = 40;

/// By ordinary text: a number for the value of its cited record.
std::vector<std::uint32_t> label_texts(const Texts& texts, std::size_t column) {
  const Table& table = texts.corpus().table;
  const std::vector<std::optional<double>> numbers = read_numbers(table, column, DecimalMark::automatic, {});
  std::vector<double> sorted;
  for (const std::optional<double>& number : numbers) {
    if (number) sorted.push_back(*number);
  }
  std::ranges::sort(sorted);
  std::vector<double> distinct = sorted;
  sort_unique(distinct);
  std::map<std::string, std::uint32_t> values;
  std::vector<std::uint32_t> labels;
  for (std::size_t text = 0; text < texts.ordinary(); ++text) {
    const std::uint32_t record = texts.member(text).record;
    if (distinct.size() <= kMostNumberGroups) {
      labels.push_back(values.emplace(fold(trim(table.cell(record, column))), values.size()).first->second);
    } else if (numbers[record]) {
      labels.push_back((std::ranges::lower_bound(sorted, *numbers[record]) - sorted.begin()) * kNumberBins /
                       sorted.size());
    } else {
      labels.push_back(kNumberBins);
    }
  }
  return labels;
}

}  // namespace

Controls::Controls(const Texts& texts, const VectorFile& vectors) {
  const std::vector<std::uint32_t> rows = indices(std::min(vectors.rows(), kFitSample));
  if (rows.empty()) return;
  for (const std::size_t column : texts.corpus().control_columns) {
    const Matrix sample = remove_from(vectors.read(0, rows.size()), rows);
    const std::vector<float> mean = mean_row(sample);
    Partition groups = Partition::from_labels(label_texts(texts, column));
    const auto large = std::ranges::count_if(groups.sizes(), [](std::size_t size) { return size >= kSmallestGroup; });
    Matrix offsets(std::min<std::size_t>(large, rows.size() / kSmallestGroup), sample.columns());
    std::vector<float> counts(offsets.rows(), kGroupPriorTexts);
    for (const std::uint32_t row : rows) {
      const std::uint32_t group = groups.group_of[row];
      if (group >= offsets.rows()) continue;
      add_scaled(offsets.row(group), sample.row(row));
      add_scaled(offsets.row(group), mean, -1);
      ++counts[group];
    }
    for (std::size_t group = 0; group < counts.size(); ++group) scale(offsets.row(group), 1 / counts[group]);
    columns_.push_back({std::move(groups.group_of), std::move(offsets)});
  }
}

Matrix Controls::remove_from(Matrix vectors, std::span<const std::uint32_t> texts) const {
  for (const Column& column : columns_) {
    for (std::size_t row = 0; row < texts.size(); ++row) {
      const std::uint32_t group = column.group_of[texts[row]];
      if (group < column.offsets.rows()) add_scaled(vectors.row(row), column.offsets.row(group), -1);
    }
  }
  return vectors;
}

std::vector<std::string> control_values(const Corpus& corpus) {
  std::map<std::string_view, std::size_t> records;
  for (const std::size_t column : corpus.control_columns) {
    for (std::size_t record = 0; record < corpus.size(); ++record) ++records[trim(corpus.table.cell(record, column))];
  }
  std::vector<std::string> values;
  for (const auto& [value, count] : records) {
    const bool is_common = count >= std::max(kSmallestGroup, corpus.size() / 1000);
    // "Yes", "No" and "A" are answers, and no names.
    if (is_common && value.size() <= kLongestValue && count_characters(value, is_letter) > 3)
      values.emplace_back(value);
  }
  return values;
}

}  // namespace conspect
