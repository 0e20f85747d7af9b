#pragma once

#include <span>
#include <vector>

#include "base/corpus.h"

namespace conspect {

/// The records of a batch that `known` does not have, in order. Two people may write the same words, so a record is
/// known only by more than its text: its id, cells that tell records apart, or a run of rows that chance would not
/// repeat. Throws `InputError` where none of these decides.
std::vector<std::uint32_t> find_new_records(const Corpus& known, const Corpus& batch, const Monitor& monitor);

}  // namespace conspect
