#pragma once

#include "base/corpus.h"

namespace conspect {

/// Sets the corpus's id column, ids and keys. With `wanted` empty, a column named "id" serves if it can.
void identify_records(Corpus& corpus, std::string_view wanted, const Monitor& monitor);

}  // namespace conspect
