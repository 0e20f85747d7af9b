#pragma once

#include <memory>

#include "embed/encoders.h"
#include "text/texts.h"

namespace conspect {

/// The same encoders, but that they never see the words that `texts` ignores, and give zeros for a text that has no
/// others. `texts` must outlive them.
Encoders without_ignored_words(const Encoders& encoders, const Texts& texts);

}  // namespace conspect
