#include "pipeline/mentions/clause_block.h"

#include <algorithm>

#include "base/parallel.h"
#include "text/clauses.h"

namespace conspect {

ClauseBlock::ClauseBlock(const Material& source, std::span<const std::uint32_t> texts, bool are_clauses)
    : material(source), languages(texts.size()), starts{0} {
  std::vector<std::vector<Span>> spans(texts.size());
  parallel_blocks(texts.size(), 16, [&](std::size_t begin, std::size_t end) {
    check_cancelled(material.monitor);
    for (std::size_t holder = begin; holder < end; ++holder) {
      const std::string_view text = material.texts[texts[holder]];
      languages[holder] = &material.texts.languages().of(text);
      const bool is_one = are_clauses || texts[holder] >= material.texts.ordinary();
      spans[holder] = is_one ? std::vector{span_of(text, text)} : split_clauses(text, *languages[holder]);
    }
  });
  for (std::uint32_t holder = 0; holder < texts.size(); ++holder) {
    for (const Span span : spans[holder]) clauses.push_back({{texts[holder], span}, holder});
    starts.push_back(clauses.size());
  }
}

Matrix ClauseBlock::embed(const Encoder& encoder, std::size_t begin, std::size_t end) const {
  std::vector<std::string_view> fresh;
  std::vector<std::uint32_t> stored;
  std::vector<std::size_t> fresh_rows;
  std::vector<std::size_t> stored_rows;
  for (std::size_t index = begin; index < end; ++index) {
    const auto& [passage, holder] = clauses[index];
    if (passage.text >= material.texts.ordinary()) continue;
    if (count_of(holder) == 1 && material.vectors != nullptr && passage.text < material.vectors->rows()) {
      stored.push_back(passage.text);
      stored_rows.push_back(index - begin);
    } else {
      fresh.push_back(material.texts[passage]);
      fresh_rows.push_back(index - begin);
    }
  }
  if (fresh.size() == end - begin) return encode_units(encoder, fresh, material.monitor);
  Matrix vectors(end - begin, encoder.dimensions());
  const auto fill = [&](const Matrix& found, std::span<const std::size_t> rows) {
    for (std::size_t row = 0; row < rows.size(); ++row)
      std::ranges::copy(found.row(row), vectors.row(rows[row]).begin());
  };
  if (!fresh.empty()) fill(encode_units(encoder, fresh, material.monitor), fresh_rows);
  if (!stored.empty()) fill(material.vectors->read(stored), stored_rows);
  return vectors;
}

}  // namespace conspect
