#include "text/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "base/ascii.h"

namespace conspect {

namespace {

UChar32 icu_character(char32_t character) {
  return static_cast<UChar32>(character);
}

}  // namespace

Span span_of(std::string_view part, std::string_view text) {
  const auto begin = static_cast<std::uint32_t>(part.data() - text.data());
  return {begin, begin + static_cast<std::uint32_t>(part.size())};
}

char32_t next_character(std::string_view text, std::size_t& at) {
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(reinterpret_cast<const std::uint8_t*>(text.data()), at, text.size(), character);
  return character;
}

char32_t previous_character(std::string_view text, std::size_t& at) {
  const std::size_t end = at;
  do {
    --at;
  } while (at > 0 && end - at < U8_MAX_LENGTH && U8_IS_TRAIL(text[at]));
  return first_character(text.substr(at, end - at));
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && U8_IS_TRAIL(text[at])) --at;
  return at;
}

std::string_view start_of(std::string_view text, std::size_t bytes) {
  return text.substr(0, character_start(text, bytes));
}

char32_t first_character(std::string_view text) {
  std::size_t at = 0;
  return text.empty() ? 0 : next_character(text, at);
}

char32_t last_character(std::string_view text) {
  std::size_t at = text.size();
  return text.empty() ? 0 : previous_character(text, at);
}

void append_character(std::string& text, char32_t character) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(reinterpret_cast<std::uint8_t*>(bytes.data()), size, character);
  text.append(bytes.data(), size);
}

bool is_space(char32_t character) {
  if (character < 0x80) return character == ' ' || (character >= '\t' && character <= '\r');
  return u_isUWhiteSpace(icu_character(character)) != 0;
}

bool is_letter(char32_t character) {
  return u_isalpha(icu_character(character)) != 0;
}

bool is_digit(char32_t character) {
  return u_isdigit(icu_character(character)) != 0;
}

bool is_upper(char32_t character) {
  return u_isupper(icu_character(character)) != 0;
}

bool is_lower(char32_t character) {
  return u_islower(icu_character(character)) != 0;
}

bool is_unspaced(char32_t character) {
  if (character < 0x0E00) return false;
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(icu_character(character), &status);
  return uscript_breaksBetweenLetters(script) != 0 || character == U'ー';
}

bool overrides_direction(char32_t character) {
  return (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

std::string_view trim(std::string_view text) {
  for (std::size_t at = 0; !text.empty() && is_space(next_character(text, at)); at = 0) text.remove_prefix(at);
  for (std::size_t at = text.size(); !text.empty() && is_space(previous_character(text, at));)
    text = text.substr(0, at);
  return text;
}

std::vector<std::string_view> split_on_space(std::string_view text) {
  std::vector<std::string_view> runs;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t here = at;
    if (!is_space(next_character(text, at))) continue;
    if (here > begin) runs.push_back(text.substr(begin, here - begin));
    begin = at;
  }
  if (begin < text.size()) runs.push_back(text.substr(begin));
  return runs;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::string fold(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return U8_IS_SINGLE(byte); })) return ascii_lower(std::string(text));
  std::string folded;
  UErrorCode status = U_ZERO_ERROR;
  icu::StringByteSink<std::string> sink(&folded);
  icu::Normalizer2::getNFKCCasefoldInstance(status)->normalizeUTF8(
      0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
  constexpr std::string_view kCurly = "’";
  std::string straight;
  std::size_t from = 0;
  for (std::size_t at = 0; (at = folded.find(kCurly, from)) != std::string::npos; from = at + kCurly.size()) {
    straight.append(folded, from, at - from) += '\'';
  }
  return straight.append(folded, from);
}

}  // namespace conspect
