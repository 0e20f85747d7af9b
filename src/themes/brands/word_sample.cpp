#include "themes/brands/word_sample.h"

#include <algorithm>
#include <unordered_map>

#include "base/parallel.h"
#include "base/task.h"

namespace conspect {

std::vector<SampledText> read_word_sample(std::span<const std::string_view> texts, const Languages& languages,
                                          const Monitor& monitor) {
  constexpr std::size_t kMostTexts = 3000;
  constexpr std::size_t kMostBytes = 800'000;
  constexpr std::size_t kBytesOfEach = 1500;
  std::vector<SampledText> sample;
  for (std::size_t bytes = 0; sample.size() < std::min(texts.size(), kMostTexts) && bytes < kMostBytes;) {
    const std::string_view text = texts[sample.size()];
    bytes += sample.emplace_back(SampledText{start_of(text, kBytesOfEach)}).text.size();
  }
  parallel_blocks(sample.size(), 64, [&](std::size_t begin, std::size_t end) {
    check_cancelled(monitor);
    for (SampledText& each : std::span(sample).subspan(begin, end - begin)) {
      const Language& language = languages.of(each.text);
      each.words = split_words(each.text, language);
      each.capitalises_nouns = language.capitalises_nouns();
    }
  });
  return sample;
}

Capitals use_of_capitals(std::span<const SampledText> sample, const Languages& languages) {
  // Of the distinct words inside sentences; and of all words.
  constexpr double kUsualShare = 0.45;
  constexpr double kRareShare = 0.03;
  std::unordered_map<Term, bool> distinct;
  double words = 0;
  double capitals = 0;
  for (const SampledText& text : sample) {
    for (std::size_t at = 0; at < text.words.size(); ++at, ++words) {
      capitals += text.has_capital(at) ? 1 : 0;
      if (text.words[at].is_content() && text.is_inside(at))
        distinct.emplace(text.words[at].term, text.has_capital(at));
    }
  }
  if (capitals < kRareShare * words) return Capitals::kRare;
  if (languages.all().front().capitalises_nouns()) return Capitals::kOnNouns;
  const auto inside = std::ranges::count_if(distinct, [](const auto& entry) { return entry.second; });
  const bool is_usual = static_cast<double>(inside) > kUsualShare * static_cast<double>(distinct.size());
  return is_usual ? Capitals::kEverywhere : Capitals::kOnNames;
}

}  // namespace conspect
