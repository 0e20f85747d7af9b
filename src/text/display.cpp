#include "text/display.h"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include "text/unicode.h"

namespace conspect {

namespace {

std::size_t character_width(char32_t character) {
  const auto code = static_cast<UChar32>(character);
  if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string line;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    if (is_space(character)) {
      if (!line.empty() && line.back() != ' ') line += ' ';
    } else if (u_charType(static_cast<UChar32>(character)) == U_CONTROL_CHAR) {
      line += "\uFFFD";
    } else if (!overrides_direction(character)) {
      append_character(line, character);
    }
  }
  if (!line.empty() && line.back() == ' ') line.pop_back();
  return line;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size();) width += character_width(next_character(text, at));
  return width;
}

std::string shorten(std::string_view text, std::size_t width) {
  if (display_width(text) <= width) return std::string(text);
  std::size_t kept = 0;
  std::size_t used = 1;  // the ellipsis
  for (std::size_t at = 0; (used += character_width(next_character(text, at))) <= width;) kept = at;
  return fmt::format("{}…", trim(text.substr(0, kept)));
}

std::string one_line(std::string_view text) {
  std::string line;
  for (const std::string_view word : split_on_space(text)) line.append(line.empty() ? "" : " ").append(word);
  return line;
}

std::string in_quotes(std::string_view text) {
  return fmt::format("\"{}\"", shorten(printable(text.substr(0, 1000)), 80));
}

std::string with_commas(std::size_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(std::size_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

}  // namespace conspect
