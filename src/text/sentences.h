#pragma once

#include <string_view>
#include <vector>

#include "text/language.h"
#include "text/unicode.h"

namespace conspect {

/// No sentence is longer: text without stops is cut at a comma or a space.
inline constexpr std::size_t kLongestSentence = 1000;

/// A text's sentences, in order and without the white space around them. These are ICU's, but that a line wrapped
/// in mid-sentence, an abbreviation, an initial or a list's number ends none, and that one may begin in lower case.
std::vector<Span> split_sentences(std::string_view text, const Language& language);

/// The length of a bullet or a list's label ("2.", "b)", "3.)") at the start of `text`, or 0.
std::size_t list_marker(std::string_view text);

}  // namespace conspect
