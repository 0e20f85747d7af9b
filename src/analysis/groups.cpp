#include "analysis/groups.h"

#include <algorithm>
#include <map>

#include "base/indices.h"
#include "input/numbers.h"
#include "text/unicode.h"

namespace conspect {

Groups group_answers(const Analysis& analysis, std::size_t compared) {
  constexpr std::size_t kMostGroups = 50;
  const Corpus& corpus = *analysis.corpus;
  Groups groups{.group_of = std::vector<std::optional<std::uint32_t>>(corpus.size())};
  std::map<std::string_view, std::vector<std::uint32_t>> by_value;
  for (std::uint32_t record = 0; record < corpus.size(); ++record) {
    if (analysis.placements[record].status > Status::unplaced) continue;
    const std::string_view value = trim(corpus.table.cell(record, corpus.compare_columns[compared]));
    if (is_missing(value)) {
      ++groups.blank;
    } else {
      by_value[value].push_back(record);
    }
  }
  std::vector<std::pair<std::string_view, std::vector<std::uint32_t>>> values(by_value.begin(), by_value.end());
  std::ranges::stable_sort(values, std::greater(), [](const auto& value) { return value.second.size(); });
  for (; values.size() > kMostGroups; values.pop_back()) groups.rare += values.back().second.size();
  if (const auto& numbers = corpus.compare_numbers[compared]; !numbers.empty())
    std::ranges::stable_sort(values, {}, [&](const auto& value) { return numbers[value.second[0]]; });
  for (const auto& [value, records] : values) {
    for (const std::uint32_t record : records) groups.group_of[record] = groups.labels.size();
    groups.labels.emplace_back(value);
  }
  return groups;
}

}  // namespace conspect
