#include "text/cleaner.h"

#include <algorithm>

#include "base/hash.h"
#include "base/indices.h"
#include "base/parallel.h"

namespace conspect {

namespace {

constexpr std::size_t kCleanerSampleTexts = 20'000;
constexpr std::size_t kCleanerSampleBytes = 2000;

std::vector<std::string_view> sample_texts(const Corpus& corpus) {
  std::vector<std::pair<std::uint64_t, std::string_view>> distinct;
  for (std::uint32_t record = 0; record < corpus.size(); ++record) {
    for (const std::size_t column : corpus.text_columns) {
      const std::string_view text = trim(corpus.table.cell(record, column));
      if (!text.empty() && !corpus.is_left_out(record)) distinct.emplace_back(hash_bytes(text), text);
    }
  }
  sort_unique(distinct);
  distinct.resize(std::min(distinct.size(), kCleanerSampleTexts));
  std::vector<std::string_view> sample;
  sample.reserve(distinct.size());
  for (const auto& [hash, text] : distinct) sample.push_back(text);
  return sample;
}

Languages learn_languages(std::span<const std::string_view> sample) {
  std::vector<std::string> starts(std::min(sample.size(), kCleanerSampleTexts / 5));
  parallel_for(starts.size(), [&](std::size_t index) {
    const std::string_view start = sample[index].substr(0, kCleanerSampleBytes);
    starts[index] = CleanText(start, {span_of(start, start)}).text();
  });
  return Languages(std::vector<std::string_view>(starts.begin(), starts.end()));
}

}  // namespace

Cleaner::Cleaner(const Corpus& corpus) : Cleaner(sample_texts(corpus)) {}

Cleaner::Cleaner(const std::vector<std::string_view>& sample)
    : languages_(learn_languages(sample)), filter_(sample, languages_) {}

Cleaner::Cleaner(Conventions conventions)
    : languages_(std::move(conventions.languages)), filter_(std::move(conventions.signatures), languages_) {}

CleanText Cleaner::clean(const Corpus& corpus, std::uint32_t record) const {
  if (corpus.text_columns.size() == 1) {
    const std::string_view cell = corpus.table.cell(record, corpus.text_columns[0]);
    return {cell, filter_.own_words(cell)};
  }
  std::string joined;
  std::vector<Span> kept;
  for (const std::size_t column : corpus.text_columns) {
    const std::string_view cell = corpus.table.cell(record, column);
    const auto offset = static_cast<std::uint32_t>(joined.size());
    joined += cell;
    if (trim(cell).empty()) continue;
    for (const Span part : filter_.own_words(cell)) kept.push_back({offset + part.begin, offset + part.end});
  }
  return {joined, kept};
}

Source locate(const Corpus& corpus, std::uint32_t record, Span raw) {
  Source longest;
  std::uint32_t begin = 0;
  for (const std::size_t column : corpus.text_columns) {
    const auto end = static_cast<std::uint32_t>(begin + corpus.table.cell(record, column).size());
    const Span part{std::clamp(raw.begin, begin, end) - begin, std::clamp(raw.end, begin, end) - begin};
    if (part.size() >= longest.end - longest.start)
      longest = {{record, static_cast<std::uint32_t>(column)}, part.begin, part.end};
    begin = end;
  }
  return longest;
}

}  // namespace conspect
