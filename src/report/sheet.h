#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "report/report.h"

struct lxw_workbook;
struct lxw_worksheet;
struct lxw_format;

namespace conspect {

inline constexpr std::size_t kMostSheetRows = 1'048'576;

enum class Style { kPlain, kWrapped, kTitle, kHeading, kNumberHeading, kBold, kCount, kPercent, kDecimal };

struct Heading {
  std::string name;
  /// Whether it stands over numbers, and so to the right.
  bool is_numeric = false;
};

/// Writes an XLSX workbook, cell after cell. A text is always a string cell, so nothing in it is ever computed.
class WorkbookWriter {
 public:
  WorkbookWriter();

  /// Starts a sheet. The name is changed as far as Excel demands. `widths` are in characters; the last repeats.
  void add_sheet(std::string_view name, const std::vector<double>& widths, std::size_t columns);
  /// Keeps so many rows and columns in view.
  void freeze(std::size_t rows, std::size_t columns);
  /// Puts filter buttons on the first row, for the rows written so far.
  void add_filter(std::size_t columns);

  /// A text past Excel's limit for a cell is cut, and ends in " […]".
  WorkbookWriter& text(std::string_view value, Style style = Style::kPlain);
  WorkbookWriter& number(double value, Style style = Style::kCount);
  WorkbookWriter& count(std::size_t value) { return number(static_cast<double>(value)); }
  /// Blank if `whole` is 0.
  WorkbookWriter& share(double part, double whole) {
    return whole > 0 ? number(part / whole, Style::kPercent) : text("");
  }
  void headings(const std::vector<Heading>& headings);
  /// `lines` gives a row of wrapped text its height.
  void end_row(std::size_t lines = 1);

  void finish(const Sink& sink);

 private:
  struct Scratch {
    Scratch();
    ~Scratch();
    std::string folder;
  };

  Scratch scratch_;
  std::unique_ptr<lxw_workbook, void (*)(lxw_workbook*)> workbook_;
  std::vector<lxw_format*> formats_;
  std::vector<std::string> names_;
  lxw_worksheet* sheet_ = nullptr;
  std::uint32_t row_ = 0;
  std::uint16_t column_ = 0;
};

}  // namespace conspect
