#pragma once

#include <span>
#include <string_view>

#include "text/words.h"

namespace conspect {

/// Counts the signs that a clause reports nothing that happened: it asks or supposes, its text is about a fiction, or
/// it only discusses a subject, as an abstract does. `words` are the clause's, and `whole` is its text.
int count_doubts(std::string_view clause, std::span<const Word> words, std::string_view whole,
                 const Language& language);

}  // namespace conspect
