#pragma once

#include "summary/summarizer.h"

namespace conspect {

/// Takes, one by one, the statement that covers the most of what is still unsaid for its length, favouring those
/// that are central and read well alone. It repeats no point, and answers a quote with the opposite opinion where
/// many hold that.
class CoverageSummarizer final : public Quoter {
 public:
  std::size_t most_sentences() const override { return 3000; }
  bool orders_quotes() const override { return false; }
  std::vector<Statement> choose(const Pool& pool, std::size_t words) const override;
};

}  // namespace conspect
