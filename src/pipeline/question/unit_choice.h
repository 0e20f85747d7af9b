#pragma once

#include "pipeline/models/embedding.h"

namespace conspect {

/// The unit that the options name, or else the one that suits the texts; a choice of sentences is noted. Throws
/// `InputError` if the options name one that does not go with the others.
Unit choose_unit(const Texts& texts, const Options& options, const Caches& caches, const Monitor& monitor);

}  // namespace conspect
