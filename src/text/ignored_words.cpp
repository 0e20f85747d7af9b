#include "text/ignored_words.h"

#include <algorithm>

namespace conspect {

namespace {

bool is_ignored(const Word& word) {
  return word.is(word::kIgnored);
}

}  // namespace

void IgnoredWords::add(std::string_view phrase, const Languages& languages) {
  bool is_new = false;
  for (const Language& language : languages.all()) {
    std::vector<Term> terms;
    for (const Word& word : split_words(phrase, language)) terms.push_back(word.term);
    if (terms.empty()) continue;
    const auto [begin, end] = phrases_.equal_range(terms[0]);
    if (std::any_of(begin, end, [&](const auto& known) { return known.second == terms; })) continue;
    phrases_.emplace(terms[0], terms);
    is_new = true;
  }
  if (is_new) listed_.emplace_back(trim(phrase));
}

void IgnoredWords::mark(std::span<Word> words) const {
  for (std::size_t at = 0; at < words.size() && !empty(); ++at) {
    for (auto [phrase, end] = phrases_.equal_range(words[at].term); phrase != end; ++phrase) {
      const std::span<Word> run = words.subspan(at, std::min(phrase->second.size(), words.size() - at));
      if (!std::ranges::equal(run, phrase->second, {}, &Word::term)) continue;
      for (Word& word : run) word.flags = word::kIgnored | word::kStop;
    }
  }
}

std::vector<Word> IgnoredWords::marked_words(std::string_view text, const Languages& languages) const {
  std::vector<Word> words = split_words(text, languages.of(text));
  mark(words);
  return words;
}

bool IgnoredWords::occur_in(std::string_view text, const Languages& languages) const {
  return !empty() && std::ranges::any_of(marked_words(text, languages), is_ignored);
}

std::string IgnoredWords::remove_from(std::string_view text, const Languages& languages) const {
  const std::vector<Word> words = marked_words(text, languages);
  if (!words.empty() && std::ranges::all_of(words, is_ignored)) return {};
  std::string rest;
  std::size_t copied = 0;
  for (const Word& word : words) {
    if (!is_ignored(word)) continue;
    rest += text.substr(copied, word.span.begin - copied);
    const bool is_spaced = (rest.empty() || rest.ends_with(' ')) && text.substr(word.span.end).starts_with(' ');
    copied = word.span.end + (is_spaced ? 1 : 0);
  }
  return rest += text.substr(copied);
}

}  // namespace conspect
