#include "report/sheet.h"

#include <fmt/core.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/files.h"
#include "conspect/error.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kCellUnits = 32'767;
constexpr std::size_t kNameUnits = 31;
constexpr double kLinePoints = 15;
// In characters: the most that is still legible across a printed page.
constexpr double kPageWidth = 220;

void check(lxw_error status) {
  if (status != LXW_NO_ERROR)
    throw Error(fmt::format("cannot write the workbook: {} (TMPDIR needs room)", lxw_strerror(status)));
}

/// Excel counts in UTF-16.
std::string_view first_units(std::string_view text, std::size_t units) {
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size(); end = at) {
    const std::size_t size = next_character(text, at) > 0xFFFF ? 2 : 1;
    if (size > units) break;
    units -= size;
  }
  return text.substr(0, end);
}

/// Without what XML cannot hold, and with no run that Excel would take for an escape, such as _x0041_.
std::string storable(std::string_view text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size();) {
    const bool is_escape = text.substr(at).starts_with("_x") && at + 6 < text.size() && text[at + 6] == '_';
    const char32_t character = next_character(text, at);
    append_character(kept, character == 0 || character == 0xFFFE || character == 0xFFFF ? 0xFFFD : character);
    if (is_escape) kept += "x005F_";
  }
  // The library takes a text between these tags for markup of its own.
  if (kept.starts_with("<r>") && kept.ends_with("</r>")) kept += ' ';
  return first_units(kept, kCellUnits).size() == kept.size() ? kept
                                                             : fmt::format("{} […]", first_units(kept, kCellUnits - 4));
}

}  // namespace

WorkbookWriter::Scratch::Scratch() : folder(fs::temp_directory_path() / "conspect-XXXXXX") {
  if (mkdtemp(folder.data()) == nullptr) throw Error(fmt::format("cannot create {}: {}", folder, std::strerror(errno)));
}

WorkbookWriter::Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

WorkbookWriter::WorkbookWriter() : workbook_(nullptr, lxw_workbook_free) {
  lxw_workbook_options options{.constant_memory = LXW_TRUE, .tmpdir = scratch_.folder.data()};
  workbook_.reset(workbook_new_opt((scratch_.folder + "/workbook").c_str(), &options));
  if (!workbook_) check(LXW_ERROR_MEMORY_MALLOC_FAILED);
  // A fixed date, so that a rerun gives the same bytes.
  lxw_doc_properties properties{.created = 946'684'800};
  check(workbook_set_properties(workbook_.get(), &properties));
  for (int style = 0; style <= static_cast<int>(Style::kDecimal); ++style)
    format_set_align(formats_.emplace_back(workbook_add_format(workbook_.get())), LXW_ALIGN_VERTICAL_TOP);
  const auto format = [&](Style style) { return formats_[static_cast<std::size_t>(style)]; };
  for (const Style style : {Style::kTitle, Style::kBold}) format_set_bold(format(style));
  format_set_text_wrap(format(Style::kWrapped));
  format_set_font_size(format(Style::kTitle), 14);
  for (const Style style : {Style::kHeading, Style::kNumberHeading}) {
    format_set_bold(format(style));
    format_set_text_wrap(format(style));
    format_set_bg_color(format(style), 0xE4EBF2);
    format_set_bottom(format(style), LXW_BORDER_THIN);
  }
  for (const Style style : {Style::kNumberHeading, Style::kCount, Style::kPercent, Style::kDecimal}) {
    format_set_align(format(style), LXW_ALIGN_RIGHT);
    format_set_indent(format(style), 1);
  }
  format_set_num_format(format(Style::kPercent), "0.0%");
  format_set_num_format(format(Style::kDecimal), "0.00");
}

void WorkbookWriter::add_sheet(std::string_view name, const std::vector<double>& widths, std::size_t columns) {
  if (columns > LXW_COL_MAX)
    throw InputError("--xlsx: there are more themes than a sheet has columns; take fewer questions");
  std::string plain = printable(name);
  std::ranges::replace_if(
      plain, [](char byte) { return std::strchr("[]:*?/\\'", byte) != nullptr; }, ' ');
  std::string unique(trim(first_units(plain, kNameUnits)));
  for (int number = 2; std::ranges::count(names_, fold(unique)) > 0; ++number)
    unique = fmt::format("{} {}", first_units(plain, kNameUnits - 4), number);
  names_.push_back(fold(unique));
  sheet_ = workbook_add_worksheet(workbook_.get(), unique.c_str());
  if (sheet_ == nullptr) check(LXW_ERROR_CREATING_TMPFILE);
  double total_width = 0;
  for (std::size_t column = 0; column < columns; ++column) {
    const double width = widths[std::min(column, widths.size() - 1)];
    check(worksheet_set_column(sheet_, column, column, width, nullptr));
    total_width += width;
  }
  worksheet_set_landscape(sheet_);
  worksheet_fit_to_pages(sheet_, static_cast<std::uint16_t>(std::ceil(total_width / kPageWidth)), 0);
  worksheet_gridlines(sheet_, LXW_SHOW_ALL_GRIDLINES);
  row_ = column_ = 0;
}

void WorkbookWriter::freeze(std::size_t rows, std::size_t columns) {
  worksheet_freeze_panes(sheet_, rows, columns);
  if (rows > 0) check(worksheet_repeat_rows(sheet_, 0, rows - 1));
  if (columns > 0) check(worksheet_repeat_columns(sheet_, 0, columns - 1));
}

void WorkbookWriter::add_filter(std::size_t columns) {
  check(worksheet_autofilter(sheet_, 0, 0, row_ - 1, columns - 1));
}

WorkbookWriter& WorkbookWriter::text(std::string_view value, Style style) {
  if (!value.empty())
    check(worksheet_write_string(sheet_, row_, column_, storable(value).c_str(),
                                 formats_[static_cast<std::size_t>(style)]));
  ++column_;
  return *this;
}

WorkbookWriter& WorkbookWriter::number(double value, Style style) {
  check(worksheet_write_number(sheet_, row_, column_++, value, formats_[static_cast<std::size_t>(style)]));
  return *this;
}

void WorkbookWriter::headings(const std::vector<Heading>& headings) {
  for (const auto& [name, is_numeric] : headings)
    text(name.empty() ? " " : name, is_numeric ? Style::kNumberHeading : Style::kHeading);
  const bool is_long = std::ranges::any_of(headings, [](const Heading& heading) { return heading.name.size() > 20; });
  end_row(is_long ? 5 : 3);
}

void WorkbookWriter::end_row(std::size_t lines) {
  if (lines > 1)
    check(
        worksheet_set_row(sheet_, row_, kLinePoints * static_cast<double>(std::min<std::size_t>(lines, 27)), nullptr));
  ++row_;
  column_ = 0;
}

void WorkbookWriter::finish(const Sink& sink) {
  check(workbook_close(workbook_.release()));
  sink(MappedFile(scratch_.folder + "/workbook").bytes());
}

}  // namespace conspect
