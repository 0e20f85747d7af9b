#pragma once

#include <string_view>
#include <vector>

#include "text/language.h"
#include "text/unicode.h"

namespace conspect {

/// A text's sentences, lists' items and "but" clauses: in order, and without the bullets, commas and conjunctions that
/// part them. A lead-in ("Well,", "After lunch,") or an aside stays with the rest of its sentence. Only a blank text
/// has none.
std::vector<Span> split_clauses(std::string_view text, const Language& language);

}  // namespace conspect
