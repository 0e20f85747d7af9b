#include "d2cs/bags.h"

#include <algorithm>
#include <utility>

#include "base/indices.h"
#include "base/parallel.h"
#include "base/vector_math.h"
#include "text/sentences.h"

namespace conspect {

SentenceList::SentenceList(std::span<const std::string_view> texts, const Languages& languages,
                           const Monitor& monitor) {
  std::vector<std::vector<Span>> spans(texts.size());
  parallel_blocks(texts.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t text = begin; text < end; ++text) {
      check_cancelled(monitor);
      spans[text] = split_sentences(texts[text], languages.of(texts[text]));
    }
  });
  for (std::size_t text = 0; text < texts.size(); ++text) {
    for (const Span span : spans[text]) all.push_back(span.in(texts[text]));
    starts.push_back(all.size());
  }
}

Bags::Bags(const VectorFile& vectors, std::vector<std::size_t> starts, const Monitor& monitor)
    : vectors_(vectors), starts_(std::move(starts)), counts_(vectors.rows()) {
  parallel_blocks(vectors.rows(), 1024, [&](std::size_t begin, std::size_t end) {
    check_cancelled(monitor);
    const Matrix block = vectors.read(begin, end);
    for (std::size_t row = 0; row < block.rows(); ++row)
      counts_[begin + row] = static_cast<char>(dot(block.row(row), block.row(row)) > 0);
  });
}

Bags Bags::of_one(const VectorFile& vectors, const Monitor& monitor) {
  const std::vector<std::uint32_t> starts = indices(vectors.rows() + 1);
  return {vectors, {starts.begin(), starts.end()}, monitor};
}

std::vector<std::size_t> Bags::rows_of(std::size_t text) const {
  std::vector<std::size_t> rows;
  for (std::size_t row = starts_[text]; row < starts_[text + 1]; ++row) {
    if (counts_[row] != 0) rows.push_back(row);
  }
  return rows;
}

Matrix Bags::operator[](std::size_t text) const {
  Matrix all = vectors_.read(starts_[text], starts_[text + 1]);
  std::vector<std::uint32_t> kept;
  for (const std::size_t row : rows_of(text)) kept.push_back(row - starts_[text]);
  if (kept.size() == all.rows()) return all;
  return select_rows(all, kept);
}

std::size_t Bags::sentences() const {
  return std::ranges::count(counts_, 1);
}

}  // namespace conspect
