#include "text/phrase_finder.h"

#include <algorithm>
#include <utility>

namespace conspect {

void PhraseFinder::add(std::string_view phrase, const Language& language, std::uint32_t value) {
  const std::vector<Word> words = split_words(phrase, language);
  if (words.empty()) return;
  Entry entry{.spelling = phrase.starts_with('=') ? fold(words[0].span.in(phrase)) : "", .value = value};
  for (const Word& word : words) entry.terms.push_back(word.term);
  std::vector<Entry>& rivals = entries_[words[0].term];
  rivals.push_back(std::move(entry));
  std::ranges::stable_sort(rivals, std::greater(),
                           [](const Entry& rival) { return std::pair(rival.terms.size(), !rival.spelling.empty()); });
}

PhraseFinder::Match PhraseFinder::at_start(std::span<const Word> words, std::string_view text) const {
  const auto found = entries_.find(words[0].term);
  if (found == entries_.end()) return {};
  for (const Entry& entry : found->second) {
    const std::size_t length = entry.terms.size();
    if (length <= words.size() && std::ranges::equal(entry.terms, words.first(length), {}, {}, &Word::term) &&
        (entry.spelling.empty() || entry.spelling == fold(words[0].span.in(text)))) {
      return {entry.value, length};
    }
  }
  return {};
}

}  // namespace conspect
