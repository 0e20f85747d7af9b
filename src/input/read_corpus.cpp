#include "base/corpus.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/indices.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/batch.h"
#include "input/column_names.h"
#include "input/conditions.h"
#include "input/date_column.h"
#include "input/encoding.h"
#include "input/identity.h"
#include "input/inspect.h"
#include "input/numbers.h"
#include "input/permissions.h"
#include "input/respondents.h"
#include "input/table_reader.h"
#include "input/text_column.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t kRunnersUpNamed = 3;
/// A runner-up has at least this share of the best score.
constexpr double kRunnerUpShare = 0.02;

std::string name_of(const fs::path& path) {
  if (path == "-") return "standard input";
  const fs::path whole = fs::absolute(path.empty() ? "." : path).lexically_normal();
  return valid_utf8((whole.has_filename() ? whole : whole.parent_path()).filename().string());
}

/// A file's own name, unless another input shares it.
std::vector<std::string> input_names(const std::vector<fs::path>& paths) {
  std::vector<std::string> names;
  std::unordered_map<std::string, std::size_t> uses;
  for (const fs::path& path : paths) ++uses[names.emplace_back(name_of(path))];
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (uses[names[index]] > 1 && paths[index] != "-") names[index] = valid_utf8(paths[index].string());
  }
  return names;
}

/// Fills the table and the layouts, and returns the columns that each input has.
std::vector<std::vector<std::size_t>> read_inputs(const InputOptions& options, const Monitor& monitor,
                                                  Inspection& result) {
  if (options.paths.empty()) throw InputError("There is no input. Name a file or a folder.");
  const std::vector<std::string> names = input_names(options.paths);
  std::vector<std::vector<std::size_t>> columns;
  TableBuilder builder(monitor);
  if (names.size() > 1) builder.label_inputs();
  for (std::size_t index = 0; index < names.size(); ++index) {
    const Layout& layout =
        result.inputs.emplace_back(read_input(options.paths[index], {names[index], options, monitor}, builder));
    columns.push_back(builder.input_columns());
    if (layout.records == 0 && names.size() > 1) note(monitor, fmt::format("{} holds no records.", layout.name));
  }
  if (!options.sheet.empty() && std::ranges::all_of(result.inputs, &std::string::empty, &Layout::sheet)) {
    throw InputError(
        fmt::format("--sheet {}: {} is not a workbook. Leave --sheet out.", in_quotes(options.sheet), names[0]));
  }
  result.corpus.name = name_of(options.paths[0]);
  if (names.size() > 1)
    result.corpus.name +=
        " and " + (names.size() == 2 ? name_of(options.paths[1]) : with_commas(names.size() - 1) + " more");
  result.corpus.questions = builder.questions();
  result.corpus.table = builder.take();
  if (result.corpus.size() == 0 && options.header_row > 0U) {
    throw InputError(fmt::format("--header-row {}: {} has no records below that row. Give an earlier one.",
                                 *options.header_row, names[0]));
  }
  if (result.corpus.size() == 0) {
    const bool has_header = result.inputs[0].header_rows > 0;
    throw InputError(
        fmt::format("{} holds no records{}", names.size() > 1 ? "The input" : names[0],
                    has_header ? ", only a header. Export it again, or pass --header-row 0 if that row is a record."
                               : ". Check that the export finished."));
  }
  return columns;
}

/// Each once.
std::vector<std::size_t> columns_meant(const Corpus& corpus, std::span<const std::string> names,
                                       std::string_view option) {
  std::vector<std::size_t> columns;
  for (const std::string& name : names) {
    const std::size_t column = column_meant(corpus, name, option);
    if (std::ranges::count(columns, column) == 0) columns.push_back(column);
  }
  return columns;
}

bool has_other_part(const Corpus& corpus, std::size_t column) {
  return column == corpus.id_column || column == corpus.date_column || column == corpus.group_column ||
         column == corpus.question_column || column == corpus.weight_column || column == corpus.respondent_column ||
         std::ranges::count(corpus.compare_columns, column) > 0 ||
         std::ranges::count(corpus.control_columns, column) > 0;
}

std::size_t likeliest_column(const Corpus& corpus, const std::vector<double>& scores) {
  const std::size_t best = best_index(scores);
  if (scores[best] > 0 || (scores.size() == 1 && corpus.group_column != best)) return best;
  std::string names;
  for (std::size_t column = 0; column < std::min<std::size_t>(scores.size(), 8); ++column) {
    names += (column == 0 ? "" : ", ") + in_quotes(corpus.table.columns()[column]);
  }
  throw InputError(
      fmt::format("{}: found no texts to analyse in the columns {}{}. Name one with --text, or check the export.",
                  corpus.name, names, scores.size() > 8 ? " and others" : ""));
}

void choose_text_column(const InputOptions& options, const Monitor& monitor, Inspection& result) {
  Corpus& corpus = result.corpus;
  const std::vector<TextScore> judged = score_columns(corpus.table, monitor);
  std::vector<double> scores;
  scores.reserve(judged.size());
  for (const TextScore& column : judged) scores.push_back(has_other_part(corpus, scores.size()) ? 0 : column.score);
  corpus.text_columns = options.text.empty() ? std::vector{likeliest_column(corpus, scores)}
                                             : columns_meant(corpus, options.text, "--text");
  if (options.join && corpus.text_columns.size() < 2)
    throw InputError("--join needs two or more columns, as in: --text title --text body --join");
  corpus.joins_texts = options.join;
  const std::size_t chosen = corpus.text_columns[0];
  const double least = kRunnerUpShare * scores[best_index(scores)];
  for (const std::size_t column : best_first(scores)) {
    if (std::ranges::count(corpus.text_columns, column) == 0 && judged[column].is_free_text && scores[column] > least)
      result.runners_up.push_back(column);
  }
  if (!options.text.empty() || scores.size() == 1) return;

  std::string message = "Text column: " + in_quotes(corpus.table.columns()[chosen]);
  if (!corpus.questions[chosen].empty()) message += fmt::format(" ({})", in_quotes(corpus.questions[chosen]));
  for (std::size_t rank = 0; rank < std::min(result.runners_up.size(), kRunnersUpNamed); ++rank) {
    const std::size_t column = result.runners_up[rank];
    message += fmt::format("{}{} (number {})", rank == 0 ? ". Runners-up, for --text: " : ", ",
                           in_quotes(corpus.table.columns()[column]), column + 1);
  }
  if (result.runners_up.empty() && !judged[chosen].is_free_text) {
    message += ", though its texts are short or repeated. --text names another";
  }
  note(monitor, message + ".");
}

void require_texts_in_each(const Inspection& result, const std::vector<std::vector<std::size_t>>& columns) {
  const std::vector<std::size_t>& texts = result.corpus.text_columns;
  const std::size_t text = texts[0];
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (result.inputs[index].records == 0 || std::ranges::find_first_of(columns[index], texts) != columns[index].end())
      continue;
    throw InputError(
        fmt::format("{} has no column {}, which holds the texts. Give that column one name in all the inputs, or "
                    "name another with --text.",
                    result.inputs[index].name, in_quotes(result.corpus.table.columns()[text])));
  }
}

Inspection read_and_settle(InputOptions options, const Monitor& monitor,
                           const std::function<void(InputOptions&, const Table&)>& adjust = {},
                           Absence absence = Absence::kSlip) {
  Inspection result;
  const std::vector<std::vector<std::size_t>> columns = read_inputs(options, monitor, result);
  Corpus& corpus = result.corpus;
  const Table& table = corpus.table;
  if (adjust) adjust(options, table);
  if (!options.group.empty()) corpus.group_column = column_meant(corpus, options.group, "--group-by");
  if (!options.date.empty()) corpus.date_column = column_meant(corpus, options.date, "--date");
  if (!options.question.empty()) corpus.question_column = column_meant(corpus, options.question, "--question");
  if (!options.weight.empty()) corpus.weight_column = column_meant(corpus, options.weight, "--weight");
  if (!options.respondent.empty()) corpus.respondent_column = column_meant(corpus, options.respondent, "--respondent");
  corpus.compare_columns = columns_meant(corpus, options.compare, "--compare");
  corpus.score_columns = columns_meant(corpus, options.score, "--score");
  for (const std::size_t column : corpus.score_columns) {
    if (std::ranges::count(corpus.compare_columns, column) == 0) corpus.compare_columns.push_back(column);
  }
  corpus.control_columns = columns_meant(corpus, options.control, "--control-for");
  identify_records(corpus, options.id, monitor);
  choose_text_column(options, monitor, result);
  require_texts_in_each(result, columns);
  if (corpus.date_column) corpus.dates = read_dates(table, *corpus.date_column, options.date_order, monitor);
  for (const std::size_t column : corpus.compare_columns) {
    corpus.compare_numbers.push_back(read_numbers(table, column, options.decimal_mark, monitor));
    if (corpus.compare_numbers.back().empty() && std::ranges::count(corpus.score_columns, column) > 0) {
      throw InputError(
          fmt::format("--score {}: that column does not hold numbers. Write them as numbers, or use --compare.",
                      in_quotes(table.columns()[column])));
    }
  }
  apply_conditions(options, absence, corpus, monitor);
  read_weights(corpus, options.decimal_mark, monitor);
  number_respondents(corpus);
  corpus.readers = readers_of(options.paths);
  return result;
}

}  // namespace

std::shared_ptr<const Corpus> read_corpus(const InputOptions& options, const Monitor& monitor) {
  return std::make_shared<const Corpus>(read_and_settle(options, monitor).corpus);
}

Corpus read_adjusted(InputOptions options, Absence absence, const Monitor& monitor,
                     const std::function<void(InputOptions&, const Table&)>& adjust) {
  return read_and_settle(std::move(options), monitor, adjust, absence).corpus;
}

Inspection inspect_input(const InputOptions& options, const Monitor& monitor) {
  Inspection result = read_and_settle(options, monitor);
  const Table& table = result.corpus.table;
  result.non_empty.resize(table.columns().size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    check_cancelled(monitor);
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
      result.non_empty[column] += trim(table.cell(row, column)).empty() ? 0 : 1;
    }
  }
  return result;
}

}  // namespace conspect
