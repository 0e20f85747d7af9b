#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "text/words.h"

namespace conspect {

/// What word lists can tell of a sentence's claim. Embeddings put a claim beside its opposite; this keeps them apart.
struct Stance {
  bool praises = false;
  bool complains = false;
  bool negates = false;
  /// "It used to be fun", "I wish it were fun": it is not so now.
  bool is_bygone = false;
  /// The content words, those of them that a negation governs, and words that would say the contrary; each sorted.
  std::vector<Term> terms;
  std::vector<Term> denied;
  std::vector<Term> contraries;
  std::vector<Term> numbers;
  /// The stop words that have contraries, such as "more"; sorted.
  std::vector<Term> poles;

  /// 1 for praise, -1 for complaint, 0 for neither or both.
  int tone() const { return static_cast<int>(praises) - static_cast<int>(complains); }
};

/// `words` are those of `text`.
Stance read_stance(std::string_view text, std::span<const Word> words, const Language& language);

/// Whether two sentences on one subject may well say opposite things. It errs towards yes.
bool contradict(const Stance& a, const Stance& b);

/// The share of the content words of `a` that `b` has too.
float share_of_terms(const Stance& a, const Stance& b);

}  // namespace conspect
