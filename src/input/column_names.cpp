#include "input/column_names.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/ascii.h"
#include "base/corpus.h"
#include "base/indices.h"
#include "conspect/error.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kNamesListed = 5;
constexpr std::size_t kBytesCompared = 200;

/// The fewest edits that make `wanted` a part of `name` (Sellers, 1980).
std::size_t edits_to_match(std::string_view wanted, std::string_view name) {
  std::vector<std::size_t> costs(name.size() + 1, 0);
  for (const char byte : wanted) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t at = 1; at <= name.size(); ++at) {
      const std::size_t replaced = diagonal + (name[at - 1] == byte ? 0 : 1);
      diagonal = costs[at];
      costs[at] = std::min({replaced, costs[at] + 1, costs[at - 1] + 1});
    }
  }
  return *std::min_element(costs.begin(), costs.end());
}

std::vector<std::uint32_t> nearest(const std::vector<std::string>& keys, std::string_view wanted) {
  std::vector<std::pair<int, int>> closeness;
  for (const std::string_view key : keys) {
    const std::size_t edits = edits_to_match(wanted.substr(0, kBytesCompared), key.substr(0, kBytesCompared));
    closeness.emplace_back(-static_cast<int>(edits), -static_cast<int>(key.size()));
  }
  return best_first(closeness, kNamesListed);
}

std::string listed(std::span<const std::string> names, const std::vector<std::uint32_t>& chosen) {
  std::string list;
  for (std::size_t rank = 0; rank < std::min(chosen.size(), kNamesListed); ++rank) {
    list += fmt::format("{}{} (number {})", rank == 0 ? "" : ", ", in_quotes(names[chosen[rank]]), chosen[rank] + 1);
  }
  return chosen.size() > kNamesListed ? fmt::format("{} and {} more", list, chosen.size() - kNamesListed) : list;
}

std::string_view from_first_word(std::string_view text) {
  for (std::size_t at = 0; !text.empty(); at = 0) {
    const char32_t character = next_character(text, at);
    if (is_letter(character) || is_digit(character)) break;
    text.remove_prefix(at);
  }
  return text;
}

template <typename Predicate>
std::vector<std::uint32_t> matching(const std::vector<std::string>& keys, Predicate matches) {
  std::vector<std::uint32_t> found = indices(keys.size());
  std::erase_if(found, [&](std::uint32_t index) { return !matches(keys[index]); });
  return found;
}

}  // namespace

std::string name_key(std::string_view name) {
  std::string key = one_line(fold(name));
  std::erase_if(key, [](char byte) { return byte == ' ' || byte == '_' || byte == '-'; });
  return key.empty() ? std::string(name) : key;
}

std::optional<std::size_t> column_named(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns(), name_key(name), name_key);
  return found == table.columns().end() ? std::nullopt : std::optional<std::size_t>(found - table.columns().begin());
}

std::vector<std::string> name_words(std::string_view name) {
  std::string spaced;
  char32_t previous = 0;
  for (std::size_t at = 0; at < name.size();) {
    const char32_t character = next_character(name, at);
    if (is_lower(previous) && is_upper(character)) spaced += ' ';
    append_character(spaced, is_letter(character) ? character : U' ');
    previous = character;
  }
  std::vector<std::string> words;
  for (const std::string_view word : split_on_space(spaced)) words.push_back(fold(word));
  return words;
}

std::string unnamed_column(std::size_t index) {
  std::string letters;
  for (++index; index > 0; index = (index - 1) / 26) letters.insert(0, 1, static_cast<char>('A' + (index - 1) % 26));
  return "Column " + letters;
}

std::size_t find_name(std::span<const std::string> names, std::string_view wanted, std::string_view option,
                      std::string_view noun) {
  if (const auto same = std::ranges::find(names, wanted); same != names.end()) return same - names.begin();
  std::vector<std::string> keys;
  for (const std::string& name : names) keys.push_back(name_key(name));
  const std::string key = name_key(wanted);

  std::vector<std::uint32_t> found = matching(keys, [&](std::string_view other) { return other == key; });
  const std::size_t number = number_in<std::size_t>(trim(wanted)).value_or(0);
  if (found.empty() && number >= 1 && number <= names.size()) return number - 1;
  if (found.empty()) found = matching(keys, [&](std::string_view other) { return other.ends_with("[]." + key); });
  if (found.empty()) found = matching(keys, [&](std::string_view other) { return other.ends_with("." + key); });
  if (found.empty()) found = matching(keys, [&](std::string_view other) { return other.starts_with(key); });

  if (found.empty()) {  // a question may open with a mark that few would type, such as ¿
    found = matching(keys, [&](std::string_view other) { return from_first_word(other).starts_with(key); });
  }

  if (found.size() == 1) return found.front();
  if (found.empty()) {
    throw InputError(fmt::format("{} {}: there is no such {}. The nearest: {}.", option, in_quotes(wanted), noun,
                                 listed(names, nearest(keys, key))));
  }
  throw InputError(fmt::format("{} {} fits several {}s: {}. Give more of the name, or the number.", option,
                               in_quotes(wanted), noun, listed(names, found)));
}

std::size_t find_column(const Table& table, std::string_view name, std::string_view option) {
  return find_name(table.columns(), name, option, "column");
}

std::size_t column_meant(const Corpus& corpus, std::string_view name, std::string_view option) {
  try {
    return find_column(corpus.table, name, option);
  } catch (const InputError&) {
    const std::string key = name_key(name);
    const auto fits = [&](const std::string& question) { return name_key(question).starts_with(key); };
    if (std::ranges::count_if(corpus.questions, fits) != 1) throw;
    return std::ranges::find_if(corpus.questions, fits) - corpus.questions.begin();
  }
}

}  // namespace conspect
