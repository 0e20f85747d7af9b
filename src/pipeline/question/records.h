#pragma once

#include <cstdint>
#include <vector>

#include "conspect/analysis.h"
#include "text/texts.h"

namespace conspect {

/// By record: set aside, or else unplaced.
std::vector<Placement> unplaced_records(const Texts& texts);

/// By record, as `Fitted::text_hashes`.
std::vector<std::uint64_t> hash_records(const Texts& texts);
/// By ordinary text.
std::vector<std::uint64_t> hash_texts(const Texts& texts);

}  // namespace conspect
