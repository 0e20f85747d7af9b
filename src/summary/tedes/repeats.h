#pragma once

#include "conspect/monitor.h"
#include "summary/tedes/collection.h"

namespace conspect::tedes {

/// A run of stems that several sentences share. It begins with neither a stop word nor a number, does not end with
/// a stop word, and crosses no punctuation.
struct Repeat {
  /// One of its occurrences.
  std::span<const Collection::Token> tokens;
  std::string_view text;
  /// Ascending.
  std::vector<std::uint32_t> sentences;
  double weight = 0;
};

/// The inner nodes of the sentences' generalised suffix tree, down to `most_words`, without their trailing stop words.
///
/// So a run that always goes on in the same way is not listed apart from the longer one. The tree is never stored:
/// sorting the suffixes word by word walks it, in O(n log n) for n words.
std::vector<Repeat> find_repeats(const Collection& collection, std::size_t most_words, const Monitor& monitor);

}  // namespace conspect::tedes
