#pragma once

#include "base/corpus.h"

namespace conspect {

/// Marks the records that fail `options.where` as left out, and says how many. docs/surveys.md gives the syntax.
void apply_conditions(const InputOptions& options, Corpus& corpus, const Monitor& monitor);

}  // namespace conspect
