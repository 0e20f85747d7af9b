#include "themes/neutral_names.h"

#include <algorithm>

#include "text/leaning.h"
#include "themes/names.h"

namespace conspect {

namespace {

/// The longest run of words that takes no side, from one content word to another.
std::string_view neutral_part(std::string_view phrase, const Language& language) {
  const std::vector<Word> words = split_words(phrase, language);
  const std::vector<bool> is_partial = find_partial_words(phrase, words, language);
  Span best;
  std::size_t most = 1;
  for (std::size_t index = 0, first = 0, content = 0; index < words.size(); ++index) {
    if (is_partial[index]) content = 0;
    if (is_partial[index] || !words[index].is_content() || words[index].is(word::kWeak)) continue;
    if (content++ == 0) first = index;
    if (content < most) continue;
    most = content;
    best = {words[first].span.begin, words[index].span.end};
  }
  return best.in(phrase);
}

/// The same for each of the two things that a name may join.
std::string neutral_parts(std::string_view name, const Language& language) {
  for (const std::string_view joint : {" & ", " and "}) {
    const std::size_t at = name.find(joint);
    if (at == std::string_view::npos) continue;
    const std::string_view first = neutral_part(name.substr(0, at), language);
    const std::string_view second = neutral_part(name.substr(at + joint.size()), language);
    if (!first.empty() && !second.empty() && fold(first) != fold(second))
      return std::string(first).append(joint).append(second);
  }
  return std::string(neutral_part(name, language));
}

bool share_a_word(std::string_view a, std::string_view b, const Language& language) {
  const std::vector<Word> others = split_words(b, language);
  return std::ranges::any_of(split_words(a, language), [&](const Word& word) {
    return word.is_content() && std::ranges::count(others, word.term, &Word::term) > 0;
  });
}

}  // namespace

bool takes_a_side(std::string_view name, const Languages& languages) {
  const Language& language = languages.of(name);
  return std::ranges::count(find_partial_words(name, split_words(name, language), language), true) > 0;
}

std::vector<std::string> neutral_names(std::string_view name, std::span<const std::string> keywords,
                                       const Languages& languages) {
  const Language& language = languages.of(name);
  const std::string rest = neutral_parts(name, language);
  std::vector<std::string_view> subjects{rest};
  for (const std::string& keyword : keywords) subjects.push_back(neutral_part(keyword, language));
  std::erase(subjects, "");
  if (subjects.empty()) return {};
  std::vector<std::string> names{as_title(subjects[0])};
  const std::string joint = is_pair(names[0]) ? ", " : language.code() == "en" ? " and " : " & ";
  for (const std::string_view other : std::span(subjects).subspan(1)) {
    names.push_back(share_a_word(subjects[0], other, language) ? as_title(other) : names[0] + joint + printable(other));
  }
  return names;
}

}  // namespace conspect
