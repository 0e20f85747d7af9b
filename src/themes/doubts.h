#pragma once

#include <span>
#include <string_view>

#include "text/words.h"

namespace conspect {

/// Counts the signs that a clause reports nothing that happened: it asks, supposes or speaks of a fiction, or its text
/// is an English abstract. `words` are the clause's, and `whole` is its text.
int count_doubts(std::string_view clause, std::span<const Word> words, std::string_view whole,
                 const Language& language);

}  // namespace conspect
