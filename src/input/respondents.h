#pragma once

#include "base/corpus.h"

namespace conspect {

/// Fills `weights` from the weight column, if there is one. Throws `InputError` unless every record that has a text,
/// and is not left out, has a weight of 0 or more.
void read_weights(Corpus& corpus, DecimalMark mark, const Monitor& monitor);

/// Fills `respondents` from the respondent column, if there is one; a blank cell is a person apart. Throws
/// `InputError` if a person's texts have different weights.
void number_respondents(Corpus& corpus);

}  // namespace conspect
