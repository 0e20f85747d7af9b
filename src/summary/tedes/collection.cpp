#include "summary/tedes/collection.h"

#include <algorithm>
#include <cmath>

namespace conspect::tedes {

namespace {

bool joins_words(std::string_view gap) {
  return gap == "-" || gap == "־" || trim(gap).empty();
}

}  // namespace

void Collection::add(std::uint32_t document, double weight, std::string_view text, std::span<const Word> words) {
  Line line{document, weight, text};
  for (std::size_t at = 0; at < words.size(); ++at) {
    const Word& next = words[at];
    const std::string_view spelling = next.span.in(text);
    const bool is_stop = next.is(word::kStop);
    // "Will" the stop word and "willing" have one stem, and must not meet.
    const auto [found, is_new] = numbers_.try_emplace(is_stop ? ~next.term : next.term, stems_.size());
    if (is_new) stems_.push_back({spelling, is_stop, next.is(word::kNumber)});
    const std::uint32_t stem = found->second;
    if (spelling.size() < stems_[stem].spelling.size()) stems_[stem].spelling = spelling;
    const bool goes_on = at + 1 < words.size() && joins_words(Span{next.span.end, words[at + 1].span.begin}.in(text));
    line.tokens.push_back({stem, next.span, !goes_on});
    if (!is_stop) line.counts.push_back({stem, 1});
  }
  line.counts = summed_by_column(std::move(line.counts));
  for (const SparseEntry& entry : line.counts) stems_[entry.column].holders += weight;
  weight_ += weight;
  sentences_.push_back(std::move(line));
}

double Collection::weight_of(std::span<const std::uint32_t> sentences) const {
  double sum = 0;
  for (const std::uint32_t sentence : sentences) sum += sentences_[sentence].weight;
  return sum;
}

double Collection::isf(std::uint32_t stem) const {
  return std::log(weight_ / stems_[stem].holders);
}

SparseRow Collection::unit_tf_isf(SparseRow counts) const {
  double squares = 0;
  for (SparseEntry& entry : counts) {
    entry.value *= static_cast<float>(isf(entry.column));
    squares += entry.value * entry.value;
  }
  std::erase_if(counts, [](const SparseEntry& entry) { return entry.value == 0; });
  for (SparseEntry& entry : counts) entry.value /= static_cast<float>(std::sqrt(squares));
  return counts;
}

double Collection::growth() const {
  return 1 + std::log2(std::max(1.0, static_cast<double>(sentences_.size()) / kUsualSentences));
}

SparseRow summed_by_column(SparseRow entries) {
  std::ranges::stable_sort(entries, {}, &SparseEntry::column);
  SparseRow sums;
  for (const SparseEntry& entry : entries) {
    if (sums.empty() || sums.back().column != entry.column) sums.push_back({entry.column, 0});
    sums.back().value += entry.value;
  }
  return sums;
}

}  // namespace conspect::tedes
