#pragma once

#include "base/corpus.h"

namespace conspect {

/// What it is when a condition names a value that no record has: an error, or in a later batch, nothing strange.
enum class Absence { kSlip, kExpected };

/// Marks the records that fail `options.where` as left out, and says how many. docs/surveys.md gives the syntax.
void apply_conditions(const InputOptions& options, Absence absence, Corpus& corpus, const Monitor& monitor);

}  // namespace conspect
