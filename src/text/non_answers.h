#pragma once

#include <string_view>

#include "text/detection.h"

namespace conspect {

enum class Answer {
  kOrdinary,
  /// "Nothing", "no complaints": a finding, but one that needs no grouping.
  kNothing,
  kBlank,
  /// Only punctuation, links or handles.
  kNoWords,
  kNotApplicable,
  kDontKnow,
  /// By a condition on its record; never the verdict on a text.
  kLeftOut,
};

/// Judges a whole, cleaned text: "Nothing works" is an ordinary answer. English formulas count in every corpus.
Answer classify_answer(std::string_view text, const Languages& languages);

}  // namespace conspect
