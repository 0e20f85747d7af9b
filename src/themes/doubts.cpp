#include "themes/doubts.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>
#include <vector>

namespace conspect {

namespace {

constexpr std::size_t kSupposingWords = 6;
// The opening of a text shows what kind it is.
constexpr std::size_t kOpeningBytes = 2000;
constexpr int kScholarlyDoubts = 2;
constexpr std::size_t kAbstractBytes = 400;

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
bool is_of_fiction(const Spellings& clause) {
  return has_any(clause, {"roleplay", "roleplaying", "rp", "storyline", "fictional", "fanfic", "protagonist"});
}

/// A long text with no "I", and with several of the words by which research speaks of itself.
bool is_scholarly(std::string_view whole, const Language& language) {
  constexpr std::array<std::string_view, 20> kSigns{
      "paper",    "study",    "studies",   "article",     "literature", "research",  "proposed",
      "propose",  "method",   "methods",   "methodology", "analysis",   "analyzes",  "experimental",
      "findings", "presents", "discusses", "conclusions", "framework",  "approaches"};
  constexpr std::ptrdiff_t kFewestSigns = 2;
  if (whole.size() < kAbstractBytes) return false;
  const std::string_view start = start_of(whole, kOpeningBytes);
  const Spellings opening = spell(start, split_words(start, language));
  return !has_any(opening, {"i", "me", "my"}) &&
         std::ranges::count_if(kSigns, [&](std::string_view sign) { return has_any(opening, {sign}); }) >= kFewestSigns;
}

}  // namespace

int count_doubts(std::string_view clause, std::span<const Word> words, std::string_view whole,
                 const Language& language) {
  const Spellings own = spell(clause, words);
  const bool signs[] = {supposes(own), clause.ends_with('?') || clause.ends_with("？"), is_of_fiction(own)};
  return static_cast<int>(std::ranges::count(signs, true)) + (is_scholarly(whole, language) ? kScholarlyDoubts : 0);
}

}  // namespace conspect
