#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "base/vector_file.h"
#include "text/texts.h"
#include "text/words.h"

namespace conspect {

/// What a text can say, in the sense of Gillick and Favre (2009): a stem, or two in a row unless both are stop words.
struct Concept {
  Term key;
  bool is_pair;
};

/// With repeats.
std::vector<Concept> find_concepts(std::span<const Word> words);

/// What the whole corpus says, from a sample.
struct Background {
  Background(const Texts& texts, const VectorFile& vectors, const Monitor& monitor);

  std::vector<float> mean;
  /// By concept: the share of texts that hold it, if several do.
  std::unordered_map<Term, float> shares;
};

}  // namespace conspect
