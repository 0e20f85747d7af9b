#pragma once

#include <span>
#include <vector>

#include "base/corpus.h"
#include "text/clean_text.h"
#include "text/detection.h"
#include "text/messages.h"

namespace conspect {

/// How a corpus is written: all that a `Cleaner` learns.
struct Conventions {
  std::vector<LanguageUse> languages;
  Signatures signatures;
};

/// Makes a record's cells in the text columns into one clean text.
class Cleaner {
 public:
  /// Learns from a fair sample of the records that are not left out.
  explicit Cleaner(const Corpus& corpus);
  explicit Cleaner(Conventions conventions);
  Cleaner(const Cleaner&) = delete;
  Cleaner& operator=(const Cleaner&) = delete;

  Conventions conventions() const { return {languages_.uses(), filter_.signatures()}; }
  const Languages& languages() const { return languages_; }
  /// Its raw offsets run through the cells, one after another. No sentence crosses from one cell to the next.
  CleanText clean(const Corpus& corpus, std::uint32_t record) const;

 private:
  explicit Cleaner(const std::vector<std::string_view>& sample);

  Languages languages_;
  MessageFilter filter_;
};

/// Where a span of such raw offsets lies. One that runs through several cells is cut to its longest part.
Source locate(const Corpus& corpus, std::uint32_t record, Span raw);

}  // namespace conspect
