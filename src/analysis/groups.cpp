#include "analysis/groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "analysis/census.h"
#include "base/corpus.h"
#include "input/column_names.h"
#include "input/numbers.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kMostGroups = 50;
constexpr std::size_t kMostScoreValues = 12;
constexpr std::size_t kScoreRanges = 5;

/// A cell's text, with the answers that have it.
struct Value {
  std::string_view text;
  std::optional<double> number;
  std::vector<std::uint32_t> records;
  std::size_t answers = 0;
};

/// The commonest first.
std::vector<Value> gather_values(const Analysis& analysis, std::size_t compared, std::size_t& blank) {
  const Corpus& corpus = *analysis.corpus;
  const auto& numbers = corpus.compare_numbers[compared];
  std::unordered_map<std::string_view, std::vector<std::uint32_t>> by_text;
  for (std::uint32_t record = 0; record < corpus.size(); ++record) {
    if (is_answer(analysis, record))
      by_text[trim(corpus.table.cell(record, corpus.compare_columns[compared]))].push_back(record);
  }
  std::vector<Value> values;
  for (auto& [text, records] : by_text) {
    std::size_t answers = 0;
    for (const std::uint32_t record : records) answers += answers_in(analysis, record);
    if (is_missing(text)) {
      blank += answers;
    } else {
      values.push_back({text, numbers.empty() ? std::nullopt : numbers[records[0]], std::move(records), answers});
    }
  }
  std::ranges::sort(values, [](const Value& a, const Value& b) {
    return a.answers != b.answers ? a.answers > b.answers : a.text < b.text;
  });
  return values;
}

/// Whether a name such as "app_version" or "storeId" ends in a word for numbers that only tell things apart.
bool names_a_label(std::string_view name) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"version", "ver",  "build", "release", "id",     "code",  "zip",    "zipcode", "postcode", "year",
       "month",   "week", "wave",  "no",      "number", "store", "branch", "ward",    "region",   "group"});
  const std::vector<std::string> words = name_words(name);
  return !words.empty() && words.size() <= 3 && (std::ranges::count(kWords, words.back()) > 0 || words[0] == "version");
}

std::string_view after_point(std::string_view text) {
  return text.substr(std::min(text.find('.'), text.size() - 1) + 1);
}

/// Why numbers are no score; or empty.
std::string_view reason_for_category(std::string_view name, std::span<const Value> values) {
  const auto any = [&](auto holds) {
    return std::ranges::any_of(values, [&](const Value& value) { return value.number && holds(value); });
  };
  if (names_a_label(name)) return "its name says that its numbers are labels";
  // A program that writes 1.9 would not write 1.10, unless they are versions.
  if (any([](const Value& value) { return after_point(value.text).size() == 1; }) &&
      any([](const Value& value) { return after_point(value.text).size() > 1 && value.text.ends_with('0'); }))
    return "its values look like versions";
  if (any([](const Value& value) { return value.text.size() > 2 && value.text[0] == '0' && *value.number >= 1; }))
    return "its values look like codes";
  if (values.size() <= 2) return "it has no more than two values";
  if (!any([](const Value& value) { return *value.number < 1900 || *value.number > 2100 || value.text.size() != 4; }))
    return "its values look like years";
  return "";
}

void add_group(std::span<const Value> values, std::string label, Groups& groups) {
  for (const Value& value : values) {
    for (const std::uint32_t record : value.records) groups.group_of[record] = groups.labels.size();
  }
  groups.labels.push_back(std::move(label));
}

/// Each number is a group; or if they are many, each of a few ranges of about as many answers.
void group_score(std::vector<Value> values, Groups& groups) {
  std::ranges::stable_sort(values, {}, &Value::number);
  const auto is_last_of_number = [&](std::size_t at) {
    return at + 1 == values.size() || values[at + 1].number != values[at].number;
  };
  std::size_t numbers = 0;
  std::size_t left = 0;
  for (std::size_t at = 0; at < values.size(); ++at) {
    numbers += is_last_of_number(at) ? 1 : 0;
    left += values[at].answers;
  }
  for (std::size_t at = 0, first = 0, taken = 0; at < values.size(); ++at) {
    taken += values[at].answers;
    if (!is_last_of_number(at) || (numbers > kMostScoreValues && taken * (kScoreRanges - groups.labels.size()) < left))
      continue;
    add_group(std::span(values).subspan(first, at + 1 - first),
              values[first].number == values[at].number ? std::string(values[first].text)
                                                        : fmt::format("{} to {}", values[first].text, values[at].text),
              groups);
    left -= std::exchange(taken, 0);
    first = at + 1;
  }
}

}  // namespace

Groups group_answers(const Analysis& analysis, std::size_t compared) {
  const Corpus& corpus = *analysis.corpus;
  const std::size_t column = corpus.compare_columns[compared];
  const bool has_numbers = !corpus.compare_numbers[compared].empty();
  Groups groups{.reason = "its values are not numbers", .group_of = GroupOf(corpus.size())};
  std::vector<Value> values = gather_values(analysis, compared, groups.blank);
  if (has_numbers) {
    const bool is_declared = std::ranges::count(corpus.score_columns, column) > 0;
    groups.reason = reason_for_category(corpus.table.columns()[column], values);
    groups.is_score = is_declared || groups.reason.empty();
    if (groups.is_score) groups.reason = is_declared ? "it was named as one" : "its values are numbers";
  }
  std::vector<Value> kept;
  for (Value& value : values) {
    if (groups.is_score ? value.number.has_value() : kept.size() < kMostGroups) {
      kept.push_back(std::move(value));
    } else {
      groups.rare += value.answers;
      groups.left_out.emplace_back(value.text);
    }
  }
  if (groups.is_score) {
    group_score(std::move(kept), groups);
    return groups;
  }
  if (has_numbers) {
    std::ranges::sort(kept, {}, [](const Value& value) {  // 1.9 comes before 1.10
      return std::tuple(std::floor(value.number.value_or(INFINITY)), after_point(value.text).size(), value.text);
    });
  }
  for (const Value& value : kept) add_group({&value, 1}, std::string(value.text), groups);
  return groups;
}

}  // namespace conspect
