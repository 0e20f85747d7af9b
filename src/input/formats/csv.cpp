#include "input/formats/csv.h"

#include <fmt/core.h>

#include "conspect/error.h"
#include "input/limits.h"
#include "text/display.h"

namespace conspect {

namespace {

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos; ++at) ++count;
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string_view::npos; ++at) {
    if (!text.substr(at).starts_with("\r\n")) ++count;
  }
  return count;
}

}  // namespace

CsvParser::CsvParser(std::string_view text, Dialect dialect, std::string name, std::size_t first_line)
    : text_(text), dialect_(dialect), name_(std::move(name)), line_(first_line) {}

bool CsvParser::next(Row& row) {
  if (at_ >= text_.size()) return false;
  row.number = line_;
  std::size_t count = 0;
  char separator = 0;
  do {
    if (count == kMaxColumns) refuse_many_columns(place());
    if (count == row.cells.size()) row.cells.emplace_back();
    std::string& cell = row.cells[count++];
    if (dialect_.quoting == Quoting::none || !read_quoted(cell)) read_plain(cell);
    separator = at_ < text_.size() ? text_[at_++] : '\n';
  } while (separator != '\n' && separator != '\r');
  if (separator == '\r' && text_.substr(at_).starts_with('\n')) ++at_;
  ++line_;
  row.cells.resize(count);
  return true;
}

bool CsvParser::ends_cell(std::size_t at) const {
  return at >= text_.size() || text_[at] == dialect_.delimiter || text_[at] == '\n' || text_[at] == '\r';
}

bool CsvParser::read_quoted(std::string& cell) {
  const std::size_t opening = text_.find_first_not_of(' ', at_);
  if (opening == std::string_view::npos || text_[opening] != '"') return false;
  cell.clear();
  std::size_t at = opening + 1;
  bool closed = false;
  while (!closed && at < text_.size()) {
    const std::size_t found =
        dialect_.quoting == Quoting::doubled ? text_.find('"', at) : text_.find_first_of("\"\\", at);
    const std::size_t mark = std::min(found, text_.size());
    if (mark - opening > kMaxCellBytes) refuse_long_cell(place());
    cell += text_.substr(at, mark - at);
    const std::string_view pair = text_.substr(mark, 2);
    const bool escape = pair == R"("")" || pair == R"(\")" || pair == R"(\\)";
    if (escape || pair.starts_with('\\')) cell += pair[escape ? 1 : 0];
    closed = !escape && pair.starts_with('"');
    at = mark + (escape ? 2 : 1);
  }
  while (at < text_.size() && text_[at] == ' ') ++at;
  const std::size_t line_ends = count_line_ends(cell);
  if (closed && ends_cell(at)) {
    at_ = at;
    line_ += line_ends;
    return true;
  }
  if (!closed || line_ends > 0) {
    throw InputError(
        fmt::format("{}: the quotation mark that opens {} is not closed at the end of a cell. Close it, "
                    "and double any mark inside it; if the file was cut short, export it again.",
                    place(), in_quotes(cell.substr(0, cell.find_first_of("\r\n")))));
  }
  ++faults_;
  return false;
}

void CsvParser::read_plain(std::string& cell) {
  std::size_t end = at_;
  while (!ends_cell(end)) ++end;
  if (end - at_ > kMaxCellBytes) refuse_long_cell(place());
  cell = text_.substr(at_, end - at_);
  at_ = end;
}

std::string CsvParser::place() const {
  return fmt::format("{}, line {}", name_, line_);
}

}  // namespace conspect
