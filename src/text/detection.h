#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/language.h"

namespace conspect {

/// The languages of a corpus.
class Languages {
 public:
  /// Judges by the starts of a few thousand texts, evenly spaced. A language without word lists gets the corpus's
  /// most widespread words as its stop words. Texts that give no clue count as English.
  explicit Languages(std::span<const std::string_view> texts);

  /// The commonest first; never empty.
  const std::vector<Language>& all() const { return languages_; }
  /// Of the texts whose language could be told.
  double share(std::size_t index) const { return shares_[index]; }
  bool only_english() const { return languages_.size() == 1 && languages_[0].code() == "en"; }
  /// Which of them a text is in; the commonest if that cannot be told.
  const Language& of(std::string_view text) const;

 private:
  std::vector<Language> languages_;
  std::vector<double> shares_;
};

}  // namespace conspect
