#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace conspect {

// For the words of protocols and settings. People's text needs text/unicode.h.

inline std::string ascii_lower(std::string text) {
  std::ranges::transform(text, text.begin(), [](char byte) { return byte >= 'A' && byte <= 'Z' ? byte | ' ' : byte; });
  return text;
}

inline std::string_view ascii_trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

}  // namespace conspect
