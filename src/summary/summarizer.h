#pragma once

#include <memory>
#include <vector>

#include "conspect/analysis.h"
#include "conspect/options.h"
#include "summary/pool.h"

namespace conspect {

/// A summarizer's quotes, with whatever it ranked to choose them.
struct Extract {
  std::vector<Statement> quotes;
  std::optional<Rankings> rankings;
};

/// Condenses a group of texts into quotes.
class Summarizer {
 public:
  virtual ~Summarizer() = default;

  /// How large a pool it wants.
  virtual std::size_t most_sentences() const = 0;
  /// Whether the order of what it chooses has a meaning. If not, what most texts say is put first.
  virtual bool orders_quotes() const = 0;
  /// Statements of at most `words` words together, by `quoted_words`.
  virtual std::vector<Statement> choose(const Pool& pool, std::size_t words) const = 0;
  /// The same, with the rankings of a summarizer that has any.
  virtual Extract select(const Pool& pool, std::size_t words) const { return {choose(pool, words)}; }
};

/// Where a statement lies in the cited record's text as it was read.
Span raw_span(const Pool& pool, const Statement& statement);

/// The length of the quote that a statement gives, with any link or markup inside it.
std::size_t quoted_words(const Pool& pool, const Statement& statement);

}  // namespace conspect
