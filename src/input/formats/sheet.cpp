#include <fmt/core.h>

#include <cmath>

#include "base/ascii.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/dates.h"
#include "input/formats/workbook.h"
#include "input/limits.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

/// 31 December 9999.
constexpr double kLastSerial = 2958465;

/// As a spreadsheet shows it: to 15 digits, so that 0.1 + 0.2 is 0.3.
std::string shown_number(const std::string& stored, NumberStyle style, bool from_1904) {
  const std::optional<double> number = number_in<double>(stored);
  if (!number) return stored;
  if (style != NumberStyle::plain && *number >= 0 && *number <= kLastSerial) {
    const bool has_day = style == NumberStyle::date ? *number >= 1 : *number >= 1000;
    if (has_day) return iso_date(serial_to_seconds(*number, from_1904));
    const auto seconds = std::llround(*number * 86400);
    return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
  return number_in<std::int64_t>(stored) ? stored : fmt::format("{:.15g}", *number);
}

class SheetReader : public XmlHandler {
 public:
  SheetReader(Archive& archive, const Workbook& workbook, const ReadContext& context,
              const std::function<void(Row&)>& take)
      : archive_(archive), workbook_(workbook), context_(context), take_(take) {}

  void start(std::string_view name, const XmlAttributes& attributes) override {
    value_.start(name);
    if (name == "row") start_row(number_in<std::uint32_t>(attributes["r"]).value_or(row_.number + 1));
    if (name == "c") start_cell(attributes);
    if (name == "f") has_formula_ = true;
  }

  void end(std::string_view name) override {
    value_.end(name);
    if (name == "c") end_cell();
    if (name == "row") {
      archive_.charge(row_.cells.size());
      take_(row_);
    }
  }

  void text(std::string_view piece) override {
    if (!value_.append(piece)) refuse_long_cell(place());
  }

  std::size_t unsaved_formulas() const { return unsaved_formulas_; }

 private:
  std::string place() const { return fmt::format("{}, row {}", context_.name, row_.number); }

  void start_row(std::size_t number) {
    if (number > row_.number + 1) {
      Row blank{.number = number - 1};
      take_(blank);
    }
    row_.cells.clear();
    row_.number = number;
    column_ = 0;
  }

  void start_cell(const XmlAttributes& attributes) {
    std::size_t named = 0;
    for (const char letter : attributes["r"].substr(0, 4)) {
      if (letter >= 'A' && letter <= 'Z') named = named * 26 + (letter - 'A' + 1);
    }
    column_ = named > 0 ? named : column_ + 1;
    if (column_ > kMaxColumns) refuse_many_columns(place());
    type_ = attributes["t"];
    const std::size_t style = number_in<std::size_t>(attributes["s"]).value_or(0);
    style_ = style < workbook_.styles.size() ? workbook_.styles[style] : NumberStyle::plain;
    has_formula_ = false;
  }

  void end_cell() {
    std::string cell = value_.take();
    if (cell.empty() && has_formula_ && type_ != "str") ++unsaved_formulas_;
    if (cell.empty() || column_ == 0) return;
    if (type_ == "s") {
      cell = shared_string(cell);
    } else if (type_ == "b") {
      cell = cell == "0" || cell == "false" ? "FALSE" : "TRUE";
    } else if (type_.empty() || type_ == "n") {
      cell = shown_number(cell, style_, workbook_.dates_from_1904);
    }
    if (row_.cells.size() < column_) row_.cells.resize(column_);
    row_.cells[column_ - 1] = std::move(cell);
  }

  const std::string& shared_string(std::string_view digits) {
    const std::size_t index = number_in<std::size_t>(trim(digits)).value_or(SIZE_MAX);
    if (index >= workbook_.strings.size()) {
      throw InputError(fmt::format("{}: a cell's text is missing from the file. Open it and save it again.", place()));
    }
    archive_.charge(workbook_.strings[index].size());
    return workbook_.strings[index];
  }

  Archive& archive_;
  const Workbook& workbook_;
  const ReadContext& context_;
  const std::function<void(Row&)>& take_;
  Row row_;
  std::size_t column_ = 0;  // from 1
  std::string type_;
  NumberStyle style_ = NumberStyle::plain;
  bool has_formula_ = false;
  RichText value_;
  std::size_t unsaved_formulas_ = 0;
};

}  // namespace

void read_sheet(Archive& archive, const Workbook& workbook, const Workbook::Sheet& sheet, const ReadContext& context,
                const std::function<void(Row&)>& take) {
  SheetReader reader(archive, workbook, context, take);
  archive.parse(sheet.part, reader);
  if (reader.unsaved_formulas() == 0) return;
  note(context.monitor,
       fmt::format("{}: {} with no saved result, read as blank. To compute them, open the file and save it again.",
                   context.name, counted(reader.unsaved_formulas(), "formula")));
}

}  // namespace conspect
