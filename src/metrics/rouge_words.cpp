#include "metrics/rouge_words.h"

#include <fmt/core.h>

#include <algorithm>

#include "conspect/error.h"
#include "input/source.h"
#include "metrics/porter.h"
#include "text/breaks.h"
#include "text/language.h"

namespace conspect {

RougeWords::RougeWords(const RougeOptions& options) : stems_(options.stem || !options.wordnet.empty()) {
  if (options.wordnet.empty()) return;
  // Of a form that is listed twice, the last entry holds.
  for (const char* name : {"adj.exc", "adv.exc", "noun.exc", "verb.exc"}) {
    std::error_code missing;
    if (!std::filesystem::is_regular_file(options.wordnet / name, missing)) {
      throw InputError(fmt::format("--wordnet {}: it has no {}. Debian's wordnet-base puts it in /usr/share/wordnet",
                                   options.wordnet.string(), name));
    }
    const std::string list = read_bytes(options.wordnet / name, {});
    for (const std::string_view line : conspect::split(list, '\n')) {
      const std::vector<std::string_view> forms = split_on_space(line);
      if (forms.size() > 1) irregular_[std::string(forms[0])] = forms[1];
    }
  }
}

std::vector<std::string> RougeWords::split(std::string_view text) const {
  std::string bare = bare_words(text);
  std::ranges::replace(bare, '\'', ' ');
  std::vector<std::string> words;
  for (const std::string_view run : split_on_space(bare)) {
    if (count_characters(run, is_unspaced) == 0) {
      words.push_back(reduce(run));
    } else {
      for_each_segment(Break::kWord, run, [&](Span span) { words.push_back(reduce(span.in(run))); });
    }
  }
  return words;
}

std::string RougeWords::reduce(std::string_view word) const {
  constexpr std::size_t kLongestUnstemmed = 3;
  const bool is_ascii = std::ranges::all_of(word, [](unsigned char byte) { return byte < 0x80; });
  if (!stems_ || !is_ascii || word.size() <= kLongestUnstemmed) return std::string(word);
  const auto base = irregular_.find(std::string(word));
  return base != irregular_.end() ? base->second : porter_stem(std::string(word));
}

}  // namespace conspect
