#include "text/words.h"

#include <unordered_map>

#include "base/hash.h"
#include "text/breaks.h"

namespace conspect {

namespace {

bool is_word_character(char32_t character) {
  return is_letter(character) || is_digit(character);
}

Word analyse(std::string_view surface, const Language& language) {
  const std::string folded = fold(surface);
  WordFlags flags = language.flags(folded);
  if (count_characters(folded, is_letter) == 0) flags |= word::kNumber;
  // French and Italian join an article to its noun: "l'accueil".
  const std::size_t apostrophe = folded.find('\'');
  const bool elides = flags == 0 && apostrophe <= 4 && (language.code() == "fr" || language.code() == "it");
  const std::string rest = elides ? folded.substr(apostrophe + 1) : folded;
  if (elides) flags = language.flags(rest) | (folded.starts_with("n'") ? word::kNegation : 0);
  return {.term = language.term(rest), .flags = flags};
}

/// Folding and stemming cost ten times a look-up, and most words recur.
Word analyse_once(std::string_view surface, const Language& language) {
  constexpr std::size_t kMostEntries = 200'000;
  thread_local std::unordered_map<std::uint64_t, Word> known;
  if (known.size() > kMostEntries) known.clear();
  const std::uint64_t key = hash_bytes(surface, language.fingerprint());
  const auto found = known.find(key);
  return found != known.end() ? found->second : known.emplace(key, analyse(surface, language)).first->second;
}

}  // namespace

std::vector<Word> split_words(std::string_view text, const Language& language) {
  std::vector<Word> words;
  for_each_segment(Break::kWord, text, [&](Span span) {
    const std::string_view surface = span.in(text);
    if (!is_word_character(first_character(surface)) && count_characters(surface, is_word_character) == 0) return;
    words.push_back(analyse_once(surface, language));
    words.back().span = span;
  });
  return words;
}

std::size_t count_words(std::string_view text) {
  std::size_t count = 0;
  for (const std::string_view run : split_on_space(text)) {
    std::size_t inside = 0;
    if (count_characters(run, is_unspaced) > 0) {
      for_each_segment(Break::kWord, run,
                       [&](Span span) { inside += is_word_character(first_character(span.in(run))) ? 1 : 0; });
    }
    count += std::max<std::size_t>(inside, 1);
  }
  return count;
}

}  // namespace conspect
