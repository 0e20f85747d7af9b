#include "input/respondents.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "conspect/error.h"
#include "input/numbers.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

bool counts(const Corpus& corpus, std::size_t record) {
  const auto has_text = [&](std::size_t column) { return !trim(corpus.table.cell(record, column)).empty(); };
  return !corpus.is_left_out(record) && std::ranges::any_of(corpus.text_columns, has_text);
}

}  // namespace

void read_weights(Corpus& corpus, DecimalMark mark, const Monitor& monitor) {
  if (!corpus.weight_column) return;
  const std::size_t column = *corpus.weight_column;
  const std::string option = "--weight " + in_quotes(corpus.table.columns()[column]);
  const std::vector<std::optional<double>> numbers = read_numbers(corpus.table, column, mark, monitor);
  if (numbers.empty()) throw InputError(option + ": that column does not hold numbers. Name another.");
  std::size_t counted = 0;
  double total = 0;
  for (std::size_t record = 0; record < corpus.size(); ++record) {
    const double weight = numbers[record].value_or(-1);
    const bool is_valid = weight >= 0 && std::isfinite(weight);
    corpus.weights.push_back(is_valid ? weight : 0);
    if (!counts(corpus, record)) continue;
    if (!is_valid) {
      throw InputError(fmt::format("{}: record {} has {}. Give it a weight of 0 or more, or leave it out with --where.",
                                   option, corpus.ids[record], in_quotes(corpus.table.cell(record, column))));
    }
    ++counted;
    total += weight;
  }
  if (counted > 0 && total == 0) throw InputError(option + ": every weight is 0. Name another column.");
}

void number_respondents(Corpus& corpus) {
  if (!corpus.respondent_column) return;
  corpus.respondents.clear();
  std::unordered_map<std::string_view, std::uint32_t> firsts;
  for (std::uint32_t record = 0; record < corpus.size(); ++record) {
    const std::string_view person = trim(corpus.table.cell(record, *corpus.respondent_column));
    const std::uint32_t first =
        is_missing(person) || !counts(corpus, record) ? record : firsts.emplace(person, record).first->second;
    corpus.respondents.push_back(first);
    if (corpus.weight(first) == corpus.weight(record)) continue;
    throw InputError(fmt::format(
        "--weight: respondent {} has the weights {} and {}, in records {} and {}. Give each "
        "person one weight, or leave --respondent out.",
        in_quotes(person), corpus.weight(first), corpus.weight(record), corpus.ids[first], corpus.ids[record]));
  }
}

}  // namespace conspect
