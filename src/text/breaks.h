#pragma once

#include <functional>
#include <string_view>

#include "text/unicode.h"

namespace conspect {

enum class Break { kGrapheme, kWord, kSentence };

/// Visits, in order, the segments into which ICU's rules (UAX 29, with dictionaries for scripts that have no
/// spaces) cut a text. They cover it: spaces and punctuation between words are segments too.
/// `visit` must not itself ask for the same kind of break.
void for_each_segment(Break kind, std::string_view text, const std::function<void(Span)>& visit);

}  // namespace conspect
