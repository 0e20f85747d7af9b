#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/language.h"

namespace conspect {

/// All that a corpus shows of one of its languages.
struct LanguageUse {
  std::string code;
  double share = 1;
  /// If the language has no word lists.
  std::vector<std::string> stop_words;
};

/// The languages of a corpus.
class Languages {
 public:
  /// Judges by the starts of a few thousand texts, evenly spaced. A language without word lists gets the corpus's
  /// most widespread words as its stop words. Texts that give no clue count as English.
  explicit Languages(std::span<const std::string_view> texts);
  explicit Languages(std::vector<LanguageUse> uses);

  const std::vector<LanguageUse>& uses() const { return uses_; }
  /// The commonest first; never empty.
  const std::vector<Language>& all() const { return languages_; }
  /// Of the texts whose language could be told.
  double share(std::size_t index) const { return uses_[index].share; }
  bool only_english() const { return languages_.size() == 1 && languages_[0].code() == "en"; }
  /// Which of them a text is in; the commonest if that cannot be told.
  const Language& of(std::string_view text) const;

 private:
  std::vector<LanguageUse> uses_;
  std::vector<Language> languages_;
};

}  // namespace conspect
