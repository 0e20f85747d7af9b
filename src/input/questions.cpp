#include "input/questions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "conspect/error.h"
#include "input/respondents.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kMostQuestions = 200;

struct Asked {
  std::string wording;
  std::vector<std::uint32_t> records;
};

/// By the folded value, as exports are careless of case and spaces.
std::map<std::string, Asked> divide_records(const Corpus& corpus) {
  if (!corpus.question_column) return {{}};
  std::map<std::string, Asked> by_value;
  for (std::uint32_t record = 0; record < corpus.size(); ++record) {
    const std::string wording = one_line(corpus.table.cell(record, *corpus.question_column));
    Asked& asked = by_value[fold(wording)];
    if (asked.records.empty() || wording < asked.wording) asked.wording = wording;
    asked.records.push_back(record);
    if (by_value.size() > kMostQuestions) {
      throw InputError(
          fmt::format("--question {}: that column has more than {} values, and each would get its own themes. "
                      "Name another, or use --compare.",
                      in_quotes(corpus.table.columns()[*corpus.question_column]), kMostQuestions));
    }
  }
  return by_value;
}

std::string name_question(const Corpus& corpus, std::span<const std::size_t> columns, const std::string& wording) {
  std::string headings;
  for (const std::size_t column : columns) headings += (headings.empty() ? "" : " + ") + corpus.heading(column);
  if (!corpus.question_column) return headings;
  const std::string name = wording.empty() ? "(no question)" : wording;
  return columns.size() == corpus.text_columns.size() ? name : fmt::format("{} ({})", name, headings);
}

template <typename Item>
void keep_only(std::vector<Item>& items, std::span<const std::uint32_t> records) {
  if (items.empty()) return;
  std::vector<Item> kept;
  kept.reserve(records.size());
  for (const std::uint32_t record : records) kept.push_back(items[record]);
  items = std::move(kept);
}

/// These records alone, in this order.
Corpus select_records(const Corpus& corpus, std::span<const std::uint32_t> records) {
  Corpus part = corpus;
  part.table = {};
  for (const std::string& name : corpus.table.columns()) part.table.add_column(name);
  std::vector<std::string_view> cells(part.table.columns().size());
  for (const std::uint32_t record : records) {
    for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = corpus.table.cell(record, column);
    part.table.add_row(cells);
  }
  keep_only(part.ids, records);
  keep_only(part.keys, records);
  keep_only(part.dates, records);
  keep_only(part.left_out, records);
  keep_only(part.weights, records);
  for (auto& numbers : part.compare_numbers) keep_only(numbers, records);
  number_respondents(part);
  return part;
}

}  // namespace

std::vector<Question> find_questions(const Corpus& corpus, std::vector<Question> known) {
  std::vector<std::vector<std::size_t>> column_sets;
  for (const std::size_t column : corpus.text_columns) {
    if (column_sets.empty() || !corpus.joins_texts) column_sets.emplace_back();
    column_sets.back().push_back(column);
  }
  const std::size_t before = known.size();
  for (Question& question : known) question.records.clear();
  for (const auto& [value, asked] : divide_records(corpus)) {
    for (const std::vector<std::size_t>& columns : column_sets) {
      Question question{.name = name_question(corpus, columns, asked.wording), .value = value, .columns = columns};
      auto same = std::ranges::find_if(
          known, [&](const Question& other) { return other.value == question.value && other.columns == columns; });
      if (same == known.end()) same = known.insert(same, std::move(question));
      same->records = asked.records;
    }
  }
  for (std::size_t index = before; index < known.size() && known.size() > 1; ++index)
    known[index].id = fmt::format("q{}", index + 1);
  return known;
}

std::shared_ptr<const Corpus> corpus_of(const Question& question, const std::shared_ptr<const Corpus>& whole) {
  if (!whole->question_column && question.columns == whole->text_columns) return whole;
  Corpus own = whole->question_column ? select_records(*whole, question.records) : *whole;
  own.text_columns = question.columns;
  return std::make_shared<const Corpus>(std::move(own));
}

const Corpus& only_question(const Corpus& corpus, std::string_view command) {
  if (corpus.text_columns.size() == 1 || corpus.joins_texts) return corpus;
  throw InputError(fmt::format("{} takes one text for each record; name one --text column, or add --join", command));
}

void refuse_textless(const Corpus& corpus) {
  const std::string reason =
      corpus.size() == 0 ? "it has no records" : "every cell is blank or a non-answer such as \"n/a\"";
  throw InputError(fmt::format("{} has no text in the column \"{}\": {}. See how it is read with: conspect inspect",
                               corpus.name, corpus.table.columns()[corpus.text_columns[0]], reason));
}

}  // namespace conspect
