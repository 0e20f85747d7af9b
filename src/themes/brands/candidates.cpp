#include "themes/brands/candidates.h"

#include <cmath>
#include <unordered_map>

namespace conspect {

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

bool OtherWords::say_more(std::span<const std::uint32_t> texts) const {
  constexpr std::size_t kLeastMeanWords = 3;
  // So that a few long texts do not speak for the rest.
  constexpr std::size_t kMostCounted = 6;
  std::size_t words = 0;
  for (const std::uint32_t text : texts) words += std::min(rows_[text].size(), kMostCounted);
  return words >= kLeastMeanWords * texts.size();
}

}  // namespace conspect
