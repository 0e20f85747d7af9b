#pragma once

#include "conspect/options.h"
#include "text/texts.h"

namespace conspect {

/// Has `texts` ignore the user's words, the values of the control columns, and the brands that it holds. Notes the
/// last. The model must have been chosen.
void choose_ignored_words(Texts& texts, const Options& options, const Monitor& monitor);

}  // namespace conspect
