#include "text/csv_cells.h"

#include "text/unicode.h"

namespace conspect {

namespace {

bool is_plain_number(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  return cell.find_first_not_of("0123456789.,") == std::string_view::npos;
}

/// Whether a spreadsheet would compute the cell rather than show it. Guards that it has already are looked past, so
/// that it gets one more, and taking one off always gives it back.
bool is_formula(std::string_view cell) {
  while (cell.starts_with('\'')) cell.remove_prefix(1);
  constexpr std::u32string_view kSigns = U"=+-@＝＋－＠";
  return kSigns.find(first_character(trim(cell))) != std::u32string_view::npos && !is_plain_number(trim(cell));
}

}  // namespace

void append_cell(std::string& line, std::string_view cell, char after) {
  // Where Excel expects semicolons or tabs, those would start a new cell.
  const bool needs_quotes = cell.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  if (needs_quotes) line += '"';
  if (is_formula(cell)) line += '\'';
  for (std::size_t quote = 0; (quote = cell.find('"')) != std::string_view::npos; cell.remove_prefix(quote + 1)) {
    line.append(cell.substr(0, quote + 1)) += '"';
  }
  line += cell;
  if (needs_quotes) line += '"';
  line += after;
}

std::string_view without_guard(std::string_view cell) {
  return cell.starts_with('\'') && is_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace conspect
