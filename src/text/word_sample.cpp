#include "text/word_sample.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/indices.h"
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
    for (SampledText& each : std::span(sample).subspan(begin, end - begin))
      each.words = split_words(each.text, languages.of(each.text));
  });
  return sample;
}

Capitals use_of_capitals(std::span<const SampledText> sample, const Languages& languages) {
  // Of the distinct words inside sentences; and of all words.
  constexpr double kShareWithNouns = 0.45;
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
  if (languages.all().front().code() == "de") return Capitals::kOnNouns;
  const auto inside = std::ranges::count_if(distinct, [](const auto& entry) { return entry.second; });
  const bool is_usual = static_cast<double>(inside) > kShareWithNouns * static_cast<double>(distinct.size());
  return is_usual ? Capitals::kOnNouns : Capitals::kOnNames;
}

OtherWords::OtherWords(std::span<const SampledText> sample, const std::unordered_set<Term>& names) {
  std::unordered_map<Term, std::uint32_t> columns;
  std::vector<std::vector<std::uint32_t>> held(sample.size());
  std::vector<float> idf;
  for (std::size_t text = 0; text < sample.size(); ++text) {
    for (const Word& word : sample[text].words) {
      if (word.is_content() && !names.contains(word.term))
        held[text].push_back(columns.emplace(word.term, columns.size()).first->second);
    }
    sort_unique(held[text]);
    idf.resize(columns.size());
    for (const std::uint32_t column : held[text]) ++idf[column];
  }
  for (float& weight : idf) weight = std::log(1 + static_cast<float>(sample.size()) / weight);
  total_.resize(idf.size());
  for (std::vector<std::uint32_t>& own : held) {
    for (const SparseEntry& entry : rows_.emplace_back(unit_tf_idf(std::move(own), idf)))
      total_[entry.column] += entry.value;
  }
}

double OtherWords::likeness(std::span<const std::uint32_t> texts) const {
  if (10 * texts.size() > 9 * rows_.size()) return 1;
  std::vector<double> sum(total_.size());
  double inside = 0;
  double outside = 0;
  for (const std::uint32_t text : texts) {
    for (const SparseEntry& entry : rows_[text]) {
      inside += 2 * entry.value * sum[entry.column];
      sum[entry.column] += entry.value;
    }
  }
  for (std::size_t column = 0; column < sum.size(); ++column) outside += sum[column] * (total_[column] - sum[column]);
  if (outside < 1e-6) return INFINITY;
  return inside / static_cast<double>(texts.size() - 1) / outside * static_cast<double>(rows_.size() - texts.size());
}

}  // namespace conspect
