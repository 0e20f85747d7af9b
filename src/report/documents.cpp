#include <fmt/core.h>

#include <set>

#include "report/report.h"
#include "text/unicode.h"

namespace conspect {

namespace {

bool is_plain_number(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  return cell.find_first_not_of("0123456789.,") == std::string_view::npos;
}

/// Whether a spreadsheet would compute the cell rather than show it.
bool is_formula(std::string_view cell) {
  constexpr std::u32string_view kSigns = U"=+-@＝＋－＠";
  return kSigns.find(first_character(trim(cell))) != std::u32string_view::npos && !is_plain_number(trim(cell));
}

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

std::string header(const Table& table) {
  const std::set<std::string> ours{"id", "theme_id", "theme", "fit", "note"};
  std::set<std::string> taken = ours;
  for (const std::string& name : table.columns()) taken.insert(fold(name));
  std::string line = "\xEF\xBB\xBFid,theme_id,theme,fit,note,";
  for (const std::string& original : table.columns()) {
    std::string name = original;
    if (ours.contains(fold(name))) {
      do {
        name += "_input";
      } while (!taken.insert(fold(name)).second);
    }
    append_cell(line, name, &original == &table.columns().back() ? '\n' : ',');
  }
  return line;
}

}  // namespace

void write_documents(const Analysis& analysis, const Sink& sink) {
  const Corpus& corpus = *analysis.corpus;
  const std::size_t columns = corpus.table.columns().size();
  sink(header(corpus.table));
  std::string line;
  for (std::size_t record = 0; record < corpus.size(); ++record) {
    const Placement& placement = analysis.placements[record];
    line.clear();
    append_cell(line, corpus.ids[record], ',');
    if (placement.status == Status::placed) {
      append_cell(line, analysis.themes[placement.theme].id, ',');
      append_cell(line, analysis.themes[placement.theme].name, ',');
      line += fmt::format("{:.2f},,", placement.fit);
    } else {
      line +=
          fmt::format(",,,{}{},", placement.status == Status::unplaced ? "" : "set aside: ", name_of(placement.status));
    }
    for (std::size_t column = 0; column < columns; ++column) {
      append_cell(line, corpus.table.cell(record, column), column + 1 == columns ? '\n' : ',');
    }
    sink(line);
  }
}

}  // namespace conspect
