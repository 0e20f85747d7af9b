#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace conspect {

/// A half-open range of bytes in a text.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::uint32_t size() const { return end - begin; }
  std::string_view in(std::string_view text) const { return text.substr(begin, size()); }
  bool operator==(const Span&) const = default;
};

/// Where a view of `text` lies in it.
Span span_of(std::string_view part, std::string_view text);

/// Decodes the character at `at` and steps past it. A malformed sequence gives U+FFFD.
char32_t next_character(std::string_view text, std::size_t& at);
/// Steps back over the character that ends at `at`, and returns it.
char32_t previous_character(std::string_view text, std::size_t& at);
/// Where the character that holds the byte at `at` starts.
std::size_t character_start(std::string_view text, std::size_t at);
/// At most so many of its first bytes, with no character cut.
std::string_view start_of(std::string_view text, std::size_t bytes);
/// 0 for an empty text.
char32_t first_character(std::string_view text);
char32_t last_character(std::string_view text);
void append_character(std::string& text, char32_t character);

bool is_space(char32_t character);
bool is_letter(char32_t character);
bool is_digit(char32_t character);
bool is_upper(char32_t character);
bool is_lower(char32_t character);
/// Of a script written without spaces between words: Chinese, Japanese, Thai, Lao, Khmer or Burmese.
bool is_unspaced(char32_t character);
/// Makes what follows read in another order than it is stored in.
bool overrides_direction(char32_t character);

template <typename Predicate>
std::size_t count_characters(std::string_view text, Predicate wanted) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size();) count += wanted(next_character(text, at)) ? 1 : 0;
  return count;
}

/// Without white space at either end.
std::string_view trim(std::string_view text);
/// The runs of characters between white space.
std::vector<std::string_view> split_on_space(std::string_view text);
/// The parts between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);
/// For comparing: compatibility forms and case are folded (NFKC_Casefold), and apostrophes are straight.
std::string fold(std::string_view text);

}  // namespace conspect
