#include "input/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "base/hash.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "input/dates.h"
#include "input/numbers.h"
#include "input/respondents.h"
#include "text/display.h"

namespace conspect {

namespace {

std::string name_or_empty(const Corpus& corpus, std::optional<std::size_t> column) {
  return column ? corpus.table.columns()[*column] : "";
}

void require_texts(const Corpus& like, const Corpus& batch) {
  if (batch.text_columns.size() != like.text_columns.size())
    throw InputError("--text names one column twice; name each once");
}

/// Each way to read a cell, with the member of the cell's readings that it gives.
constexpr std::array kDateOrders{std::pair(DateOrder::day_first, &DateReadings::day_first),
                                 std::pair(DateOrder::month_first, &DateReadings::month_first),
                                 std::pair(DateOrder::year_first, &DateReadings::year_first)};
constexpr std::array kDecimalMarks{std::pair(DecimalMark::point, &NumberReadings::with_point),
                                   std::pair(DecimalMark::comma, &NumberReadings::with_comma)};

/// Settles an `automatic` way to read the batch's column `name`, which may be ambiguous in a single week's records.
/// It takes the one way that gives the project's latest `values`, if that fits each of the batch's cells.
template <typename Way>
void inherit_way(const Table& known, std::size_t column, const auto& values, const Table& batch, std::string_view name,
                 const auto& all_ways, auto parse, Way& chosen) {
  const auto own = column_named(batch, name);
  if (chosen != Way::automatic || !own) return;
  std::vector ways(all_ways.begin(), all_ways.end());
  for (std::size_t record = values.size(); record-- > 0 && ways.size() > 1;) {
    const auto readings = parse(known.cell(record, column));
    const auto differs = [&](const auto& way) { return readings.*way.second != values[record]; };
    if (readings.any() && !std::ranges::all_of(ways, differs)) std::erase_if(ways, differs);
  }
  if (ways.size() > 1) return;
  for (std::size_t record = 0; record < batch.rows(); ++record) {
    const auto readings = parse(batch.cell(record, *own));
    if (readings.any() && !(readings.*ways[0].second)) return;
  }
  chosen = ways[0].first;
}

void inherit_notation(const Corpus& like, const Table& batch, InputOptions& options) {
  if (like.date_column && !options.date.empty())
    inherit_way(like.table, *like.date_column, like.dates, batch, options.date, kDateOrders, parse_date,
                options.date_order);
  const auto inherit_mark = [&](std::size_t column, const auto& values) {
    inherit_way(like.table, column, values, batch, like.table.columns()[column], kDecimalMarks, parse_number,
                options.decimal_mark);
  };
  if (like.weight_column) inherit_mark(*like.weight_column, like.weights);
  for (std::size_t index = 0; index < like.compare_columns.size(); ++index)
    inherit_mark(like.compare_columns[index], like.compare_numbers[index]);
}

void append_numbers(const Corpus& batch, std::span<const std::uint32_t> records, std::size_t before, Corpus& corpus) {
  const auto columns = match_columns(corpus, batch);
  for (std::size_t own = 0; own < batch.compare_columns.size(); ++own) {
    const auto compared = std::ranges::find(corpus.compare_columns, columns[batch.compare_columns[own]]);
    if (compared == corpus.compare_columns.end()) continue;
    auto& numbers = corpus.compare_numbers[compared - corpus.compare_columns.begin()];
    if (numbers.empty() || batch.compare_numbers[own].empty()) continue;
    numbers.resize(before);
    for (const std::uint32_t record : records) numbers.push_back(batch.compare_numbers[own][record]);
  }
  for (auto& numbers : corpus.compare_numbers) numbers.resize(numbers.empty() ? 0 : corpus.size());
}

void append_ids(const Corpus& batch, std::span<const std::uint32_t> records, Corpus& corpus) {
  std::unordered_set<std::string> ids(corpus.ids.begin(), corpus.ids.end());
  std::unordered_set<std::uint64_t> keys(corpus.keys.begin(), corpus.keys.end());
  for (const std::uint32_t record : records) {
    const std::string wanted = batch.id_column ? batch.ids[record] : std::to_string(corpus.ids.size() + 1);
    std::string id = wanted;
    for (int number = 2; !ids.insert(id).second; ++number) id = fmt::format("{}#{}", wanted, number);
    corpus.ids.push_back(std::move(id));
    std::uint64_t key = batch.keys[record];
    while (!keys.insert(key).second) key = hash_pair(key, corpus.keys.size());
    corpus.keys.push_back(key);
  }
}

}  // namespace

bool name_texts(const Corpus& like, InputOptions& options) {
  options.join = like.joins_texts;
  if (options.question.empty()) options.question = name_or_empty(like, like.question_column);
  if (!like.question_column && !options.question.empty())
    throw InputError("--question: the project was made without one; leave it out");
  if (!options.text.empty() && options.text.size() != like.text_columns.size())
    throw InputError(fmt::format("--text: the project has {}; name as many, in the same order",
                                 counted(like.text_columns.size(), "text column")));
  if (!options.text.empty()) return false;
  for (const std::size_t column : like.text_columns) options.text.push_back(like.table.columns()[column]);
  return options.text.size() == 1;
}

Corpus read_texts_like(const Corpus& like, InputOptions options, const Monitor& monitor) {
  const bool is_guess = name_texts(like, options);
  Corpus batch = read_adjusted(std::move(options), Absence::kSlip, monitor, [&](InputOptions& own, const Table& table) {
    if (is_guess && !column_named(table, own.text[0])) own.text.clear();
    const std::string id = name_or_empty(like, like.id_column);
    if (own.id.empty() && name_key(id) != "id" && column_named(table, id)) own.id = id;
  });
  require_texts(like, batch);
  return batch;
}

Corpus read_batch_like(const Corpus& like, InputOptions options, const Monitor& monitor) {
  const bool is_guess = name_texts(like, options);
  options.where = like.conditions;
  options.weight = name_or_empty(like, like.weight_column);
  options.respondent = name_or_empty(like, like.respondent_column);
  if (!like.date_column && !options.date.empty())
    throw InputError("--date: the project was made without dates; leave it out");
  Corpus batch =
      read_adjusted(std::move(options), Absence::kExpected, monitor, [&](InputOptions& own, const Table& table) {
        const auto if_present = [&](std::optional<std::size_t> column) {
          std::string name = name_or_empty(like, column);
          if (name.empty() || column_named(table, name)) return name;
          note(monitor, fmt::format("The batch has no column {}; its records are blank there", in_quotes(name)));
          return std::string();
        };
        // A wrong guess would stay in the project, so there is none among several columns.
        if (is_guess && table.columns().size() == 1) own.text.clear();
        if (own.id.empty() && name_key(name_or_empty(like, like.id_column)) != "id")
          own.id = if_present(like.id_column);
        if (own.date.empty()) own.date = if_present(like.date_column);
        for (const std::size_t column : like.compare_columns) own.compare.push_back(if_present(column));
        std::erase(own.compare, "");
        inherit_notation(like, table, own);
      });
  require_texts(like, batch);
  return batch;
}

std::vector<std::optional<std::size_t>> match_columns(const Corpus& like, const Corpus& batch) {
  std::vector<std::optional<std::size_t>> columns;
  for (const std::string& name : batch.table.columns()) columns.push_back(column_named(like.table, name));
  const auto pair = [&](std::optional<std::size_t> own, std::optional<std::size_t> theirs) {
    if (!own || !theirs) return;
    std::ranges::replace(columns, theirs, std::nullopt);
    columns[*own] = theirs;
  };
  pair(batch.id_column, like.id_column);
  pair(batch.date_column, like.date_column);
  pair(batch.question_column, like.question_column);
  for (std::size_t index = 0; index < batch.text_columns.size(); ++index)
    pair(batch.text_columns[index], like.text_columns[index]);
  return columns;
}

Corpus append_records(Corpus corpus, const Corpus& batch, std::span<const std::uint32_t> records) {
  const std::size_t before = corpus.size();
  std::vector<std::size_t> columns;
  corpus.questions.resize(corpus.table.columns().size());
  for (const auto column : match_columns(corpus, batch)) {
    std::string name = batch.table.columns()[columns.size()];
    while (!column && column_named(corpus.table, name)) name += "_2";
    if (!column) corpus.questions.push_back(batch.questions[columns.size()]);
    columns.push_back(column ? *column : corpus.table.add_column(std::move(name)));
  }
  std::vector<std::string_view> cells(corpus.table.columns().size());
  for (const std::uint32_t record : records) {
    for (std::size_t column = 0; column < columns.size(); ++column)
      cells[columns[column]] = batch.table.cell(record, column);
    corpus.table.add_row(cells);
    if (corpus.date_column) corpus.dates.push_back(batch.dates.empty() ? std::nullopt : batch.dates[record]);
    if (corpus.weight_column) corpus.weights.push_back(batch.weight(record));
    if (!corpus.conditions.empty()) corpus.left_out.push_back(batch.is_left_out(record));
  }
  append_numbers(batch, records, before, corpus);
  append_ids(batch, records, corpus);
  number_respondents(corpus);
  corpus.readers &= batch.readers;
  return corpus;
}

}  // namespace conspect
