#include "themes/doubts.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

namespace conspect {

namespace {

constexpr std::size_t kSupposingWords = 6;
// The opening of a text shows what kind it is.
constexpr std::size_t kOpeningBytes = 2000;
// A shorter text may well be a complaint with no "I" in it.
constexpr std::size_t kExpositionBytes = 400;

using Spellings = std::vector<std::string>;

Spellings spell(std::string_view text, std::span<const Word> words) {
  Spellings folded;
  for (const Word& word : words) folded.push_back(fold(word.span.in(text)));
  return folded;
}

bool has_any(std::span<const std::string> spellings, std::initializer_list<std::string_view> sought) {
  return std::ranges::find_first_of(spellings, sought) != spellings.end();
}

bool supposes(std::span<const std::string> clause) {
  return has_any(clause.first(std::min(clause.size(), kSupposingWords)),
                 {"if", "unless", "imagine", "suppose", "might", "falls", "si", "אם", "如果"});
}

/// "Story" is no sign: people tell true ones.
bool is_of_fiction(const Spellings& opening) {
  return has_any(opening, {"roleplay", "roleplays", "roleplaying", "rp", "storyline", "storylines", "fictional",
                           "fanfic", "protagonist", "villain"});
}

/// A long text with no "I", and a clause that is neither about a person nor about the past.
bool only_discusses(const Spellings& clause, const Spellings& opening, std::string_view whole) {
  return whole.size() >= kExpositionBytes && !has_any(opening, {"i", "me", "my"}) &&
         !has_any(clause, {"i", "me", "my", "us", "our", "he", "she", "was", "were", "had", "did"});
}

}  // namespace

int count_doubts(std::string_view clause, std::span<const Word> words, std::string_view whole,
                 const Language& language) {
  const Spellings own = spell(clause, words);
  const std::string_view start = start_of(whole, kOpeningBytes);
  const Spellings opening = spell(start, split_words(start, language));
  const bool signs[] = {supposes(own), clause.ends_with('?') || clause.ends_with("？"), is_of_fiction(opening),
                        language.code() == "en" && only_discusses(own, opening, whole)};
  return static_cast<int>(std::ranges::count(signs, true));
}

}  // namespace conspect
