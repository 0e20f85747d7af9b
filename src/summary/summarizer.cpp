#include "summary/summarizer.h"

namespace conspect {

Span raw_span(const Pool& pool, const Statement& statement) {
  return pool.material.texts.to_raw(pool.members[statement.member].record, statement.passage.span);
}

std::size_t quoted_words(const Pool& pool, const Statement& statement) {
  return count_words(raw_span(pool, statement).in(pool.material.texts.raw(pool.members[statement.member].record)));
}

}  // namespace conspect
