#include "text/non_answers.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kLongestFormula = 80;

/// A letter, a digit or an emoji.
bool has_meaning(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    if (is_letter(character) || is_digit(character)) return true;
    if (u_hasBinaryProperty(static_cast<UChar32>(character), UCHAR_EXTENDED_PICTOGRAPHIC) != 0) return true;
  }
  return false;
}

/// Whether the words are "nothing" formulas amid fillers: "No, I have no complaints at all".
bool says_nothing(const std::string& bare, const Language& language) {
  constexpr std::size_t kLongestRun = 5;
  const std::vector<std::string_view> words = split_on_space(bare);
  bool found = false;
  for (std::size_t at = 0; at < words.size();) {
    std::size_t length = std::min(kLongestRun, words.size() - at);
    while (length > 0 && language.formula({words[at].begin(), words[at + length - 1].end()}) != Formula::kNothing) {
      --length;
    }
    if (length == 0 && (language.flags(std::string(words[at])) & word::kNothingFiller) == 0) return false;
    found = found || length > 0;
    at += std::max<std::size_t>(length, 1);
  }
  return found;
}

Answer classify_in(const std::string& bare, const Language& language) {
  const std::optional<Formula> formula = language.formula(bare);
  if (formula == Formula::kNotApplicable) return Answer::kNotApplicable;
  if (formula == Formula::kDontKnow) return Answer::kDontKnow;
  return says_nothing(bare, language) ? Answer::kNothing : Answer::kOrdinary;
}

}  // namespace

Answer classify_answer(std::string_view text, const Languages& languages) {
  if (!has_meaning(text)) return Answer::kNoWords;
  if (text.size() > kLongestFormula) return Answer::kOrdinary;
  const std::string bare = bare_words(text);
  for (const Language& language : languages.all()) {
    if (const Answer answer = classify_in(bare, language); answer != Answer::kOrdinary) return answer;
  }
  return languages.only_english() ? Answer::kOrdinary : classify_in(bare, english());
}

}  // namespace conspect
