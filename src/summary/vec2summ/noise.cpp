#include "summary/vec2summ/noise.h"

#include <unicode/uchar.h>

#include "text/unicode.h"

namespace conspect::vec2summ {

namespace {

bool belongs_in_tag(char32_t character) {
  return character == '_' || (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
}

/// The bytes of the hashtag that starts `text`, or 0. "#1" is none. Where words have no spaces, a second "#" must
/// end it.
std::size_t tag_length(std::string_view text) {
  if (!text.starts_with('#')) return 0;
  std::size_t end = 1;
  for (std::size_t next = end; end < text.size() && belongs_in_tag(next_character(text, next));) end = next;
  const std::string_view tag = text.substr(0, end);
  const std::string_view rest = text.substr(end);
  if (count_characters(tag, is_letter) == 0) return 0;
  if (count_characters(tag, is_unspaced) == 0) return end;
  return rest.starts_with('#') ? end + 1 : rest.empty() || is_space(first_character(rest)) ? end : 0;
}

std::string tidy(std::string_view text, bool drops_tags) {
  std::string tidied;
  bool has_gap = false;
  bool tag_may_start = true;
  for (std::size_t at = 0; at < text.size();) {
    if (const std::size_t tag = drops_tags && tag_may_start ? tag_length(text.substr(at)) : 0; tag > 0) {
      at += tag;
      continue;
    }
    const char32_t character = next_character(text, at);
    tag_may_start = !belongs_in_tag(character) || is_unspaced(character);
    if (is_space(character)) {
      has_gap = true;
    } else {
      if (has_gap && !tidied.empty()) tidied += ' ';
      has_gap = false;
      append_character(tidied, character);
    }
  }
  return tidied;
}

}  // namespace

std::string without_noise(std::string_view text) {
  if (text.starts_with("RT ")) text.remove_prefix(trim(text).size() > 2 ? 3 : 0);
  std::string tidied = tidy(text, true);
  return count_characters(tidied, is_letter) > 0 ? tidied : tidy(text, false);
}

}  // namespace conspect::vec2summ
