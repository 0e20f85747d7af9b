#include "input/text_column.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_map>

#include "base/hash.h"
#include "base/task.h"
#include "input/cell_kind.h"
#include "input/column_names.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kCellsSampled = 4000;
constexpr std::size_t kBytesJudged = 1500;
/// Past this many words, a longer text is hardly likelier to be the one wanted.
constexpr double kAmpleWords = 20;
/// Names, titles and references are mostly capitalised.
constexpr double kCapitalisedWeight = 0.3;

double word_weight(std::string_view run) {
  std::size_t letters = 0;
  std::size_t unspaced = 0;
  bool capitalised = false;
  bool coded = run.find("://") != std::string_view::npos;
  for (std::size_t at = 0; at < run.size();) {
    const char32_t character = next_character(run, at);
    coded |= (character >= '0' && character <= '9') || character == '@' || character == '_' || character == '=';
    if (!is_letter(character)) continue;
    if (letters++ == 0) capitalised = is_upper(character);
    unspaced += is_unspaced(character) ? 1 : 0;
  }
  if (unspaced > 0) return static_cast<double>(unspaced) / 2;
  if (coded || letters == 0) return 0;
  return capitalised ? kCapitalisedWeight : 1;
}

/// A phrase's words, with less for the first, so that lists of single words count for little.
double phrase_weight(std::string_view phrase) {
  double words = 0;
  for (const std::string_view run : split_on_space(phrase)) words += word_weight(run);
  return words > 1 ? words - 0.7 : words * 0.3;
}

/// The parts between the marks that join the ticked options of a multiple-choice question.
std::vector<std::string_view> phrases_of(std::string_view cell) {
  std::vector<std::string_view> phrases;
  for (std::size_t begin = 0; begin < cell.size();) {
    const std::size_t end = std::min(cell.find_first_of(",;|\n", begin), cell.size());
    phrases.push_back(trim(cell.substr(begin, end - begin)));
    begin = end + 1;
  }
  return phrases;
}

bool is_data(std::string_view cell) {
  return cell.starts_with("{\"") || cell.starts_with("[{") || cell.starts_with("{'") || cell.starts_with("Mozilla/") ||
         (cell.size() < 50 && kind_of(cell) == CellKind::date);
}

struct DistinctCell {
  std::string_view text;
  double count = 0;
};

/// By hash. Those with the lowest hashes are a sample that keeps repeats together and ignores the rows' order.
using Sample = std::map<std::uint64_t, DistinctCell>;

Sample sample_column(const Table& table, std::size_t column, const Monitor& monitor) {
  Sample sample;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (row % 1024 == 0) check_cancelled(monitor);
    const std::string_view cell = trim(table.cell(row, column));
    if (cell.empty()) continue;
    const std::uint64_t hash = hash_bytes(cell);
    if (sample.size() == kCellsSampled && hash > sample.rbegin()->first) continue;
    ++sample.try_emplace(hash, DistinctCell{cell}).first->second.count;
    if (sample.size() > kCellsSampled) sample.erase(std::prev(sample.end()));
  }
  return sample;
}

TextScore score_sample(const Sample& sample) {
  struct Phrase {
    double weight = 0;
    double uses = 0;
  };
  std::unordered_map<std::string_view, Phrase> phrases;
  std::vector<std::pair<double, std::vector<const Phrase*>>> cells;
  for (const auto& [hash, cell] : sample) {
    std::vector<const Phrase*>& own = cells.emplace_back(cell.count, 0).second;
    if (is_data(cell.text)) continue;
    for (const std::string_view text : phrases_of(cell.text.substr(0, kBytesJudged))) {
      Phrase& phrase = phrases[text];
      if (phrase.uses == 0) phrase.weight = phrase_weight(text);
      phrase.uses += cell.count;
      own.push_back(&phrase);
    }
  }
  double all_words = 0;
  double new_words = 0;
  double volume = 0;
  for (const auto& [count, own] : cells) {
    double words = 0;
    for (const Phrase* phrase : own) {
      all_words += count * phrase->weight;
      words += count * phrase->weight / phrase->uses;
    }
    new_words += words;
    volume += kAmpleWords * std::log1p(words / kAmpleWords);
  }
  if (all_words == 0) return {};
  const double novelty = new_words / all_words;
  const double share_sampled =
      sample.size() < kCellsSampled ? 1 : std::ldexp(static_cast<double>(sample.rbegin()->first), -64);
  // Free answers may well be half repeats; options are nearly all repeats.
  const double scale = std::pow(std::min(1.0, 2 * novelty), 2) / share_sampled;
  return {volume * scale, all_words * scale, novelty >= 0.3 && new_words >= 1.2 * static_cast<double>(sample.size())};
}

}  // namespace

double name_weight(std::string_view name) {
  static constexpr auto kOtherThings = std::to_array<std::string_view>(
      {"name",  "author", "authors", "address",  "url",      "link",  "email",    "file", "reply", "references",
       "agent", "id",     "tags",    "keywords", "location", "label", "category", "user", "html",  "parent"});
  const std::vector<std::string> words = name_words(name.substr(0, 200));
  if (words.empty() || words.size() > 4) return 1;  // a question's words say nothing of its answers
  const auto is_other = [](std::string_view word) { return std::ranges::count(kOtherThings, word) > 0; };
  const bool is_reply = std::ranges::count(words, "reply") > 0 || words[0] == "developer" || words[0] == "owner";
  if (is_reply || is_other(words.back())) return 0.2;
  if (words.size() == 1 && words[0] == "text") return 4;
  return names_text(words.back()) ? 2 : 1;
}

std::vector<TextScore> score_columns(const Table& table, const Monitor& monitor) {
  std::vector<TextScore> scores;
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    scores.push_back(score_sample(sample_column(table, column, monitor)));
    scores.back().score *= name_weight(table.columns()[column]);
  }
  return scores;
}

}  // namespace conspect
