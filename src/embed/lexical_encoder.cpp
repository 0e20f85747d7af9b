#include "embed/lexical_encoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/hash.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "base/vector_math.h"
#include "text/breaks.h"

namespace conspect {

namespace {

constexpr std::size_t kDimensions = 128;
constexpr std::size_t kMostTerms = 40'000;
constexpr std::size_t kSampleTexts = 40'000;
constexpr std::size_t kSampleBytes = std::size_t{24} << 20U;
// In a larger sample, a word that only one text has tells nothing of which texts are alike.
constexpr std::size_t kTextsForRareWords = 500;

}  // namespace

LexicalEncoder::LexicalEncoder(std::span<const std::string_view> texts, const Languages& languages,
                               const Monitor& monitor)
    : languages_(languages) {
  std::size_t sample = 0;
  for (std::size_t bytes = 0; sample < std::min(texts.size(), kSampleTexts) && bytes < kSampleBytes; ++sample) {
    bytes += texts[sample].size();
  }
  std::vector<std::vector<Term>> terms(sample);
  Task task(monitor, "Counting words", static_cast<double>(sample));
  parallel_blocks(sample, 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t text = begin; text < end; ++text) terms[text] = terms_of(texts[text]);
    task.advance(static_cast<double>(end - begin));
  });

  std::unordered_map<Term, std::uint32_t> holders;
  for (std::vector<Term> distinct : terms) {
    sort_unique(distinct);
    for (const Term term : distinct) ++holders[term];
  }
  std::vector<std::pair<std::uint32_t, Term>> commonest;
  for (const auto& [term, count] : holders) {
    if (count > 1 || sample < kTextsForRareWords) commonest.emplace_back(count, term);
  }
  std::ranges::sort(commonest, std::greater());
  commonest.resize(std::min(commonest.size(), kMostTerms));
  for (const auto& [count, term] : commonest) {
    columns_.emplace(term, table_.idf.size());
    table_.terms.push_back(term);
    table_.idf.push_back(std::log(1 + static_cast<float>(sample) / static_cast<float>(count)));
  }

  std::vector<SparseRow> rows(sample);
  parallel_for(sample, [&](std::size_t text) { rows[text] = weigh(terms[text]); });
  const Matrix directions = truncated_svd(rows, table_.idf.size(), kDimensions, monitor).directions;
  table_.vectors = directions.rows() > 0 ? transposed(directions) : Matrix(table_.idf.size(), 1);
}

LexicalEncoder::LexicalEncoder(TermTable table, const Languages& languages)
    : languages_(languages), table_(std::move(table)) {
  for (const Term term : table_.terms) columns_.emplace(term, columns_.size());
}

EncoderIdentity LexicalEncoder::identity() const {
  return {std::string(kLexicalModel), fmt::format("{:016x}", hash_bytes(bytes_of(table_.vectors.values())))};
}

std::vector<Term> LexicalEncoder::terms_of(std::string_view text) const {
  const std::vector<Word> words = split_words(text, languages_.of(text));
  const bool has_content = std::ranges::any_of(words, &Word::is_content);
  std::vector<Term> terms;
  for (const Word& word : words) {
    if (word.is_content() || !has_content) terms.push_back(word.term);
  }
  if (words.empty()) {  // emoji
    for_each_segment(Break::kGrapheme, text, [&](Span span) { terms.push_back(hash_bytes(span.in(text))); });
  }
  return terms;
}

SparseRow LexicalEncoder::weigh(const std::vector<Term>& terms) const {
  std::vector<std::uint32_t> columns;
  for (const Term term : terms) {
    if (const auto column = columns_.find(term); column != columns_.end()) columns.push_back(column->second);
  }
  return unit_tf_idf(std::move(columns), table_.idf);
}

Matrix LexicalEncoder::encode(std::span<const std::string_view> texts, Task& task) const {
  Matrix vectors(texts.size(), dimensions());
  parallel_blocks(texts.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t text = begin; text < end; ++text) {
      for (const SparseEntry& entry : weigh(terms_of(texts[text]))) {
        add_scaled(vectors.row(text), table_.vectors.row(entry.column), entry.value);
      }
      // What is left of a text outside the kept directions is rounding noise, not a direction.
      if (normalize(vectors.row(text)) < 1e-3F) std::ranges::fill(vectors.row(text), 0.0F);
    }
    task.advance(total_bytes(texts.subspan(begin, end - begin)));
  });
  return vectors;
}

}  // namespace conspect
