#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/detection.h"
#include "text/words.h"

namespace conspect {

/// Words and phrases that shape no theme and no name, in any case or inflection.
class IgnoredWords {
 public:
  void add(std::string_view phrase, const Languages& languages);

  bool empty() const { return listed_.empty(); }
  /// As they were added.
  const std::vector<std::string>& listed() const { return listed_; }
  /// Leaves the ignored ones among a text's words with the flags `kIgnored` and `kStop` alone.
  void mark(std::span<Word> words) const;
  bool occur_in(std::string_view text, const Languages& languages) const;
  /// Empty if no other word is left.
  std::string remove_from(std::string_view text, const Languages& languages) const;

 private:
  std::vector<Word> marked_words(std::string_view text, const Languages& languages) const;

  std::vector<std::string> listed_;
  /// By a phrase's first term: all its terms.
  std::unordered_multimap<Term, std::vector<Term>> phrases_;
};

}  // namespace conspect
