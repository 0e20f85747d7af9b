#include "input/formats/header.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/indices.h"
#include "input/cell_kind.h"
#include "input/column_names.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kRowsSearched = 80;
constexpr std::size_t kColumnsJudged = 400;
constexpr std::size_t kMostHeaderRows = 4;
/// More rows than this are a table, and not the details of an export.
constexpr std::size_t kMostDetailRows = 5;

std::string_view cell_at(const Row& row, std::size_t column) {
  return column < row.cells.size() ? trim(row.cells[column]) : std::string_view();
}

/// What codes of one series share: "F017" and "F230" both give "F0", and all links "http".
std::string series_of(std::string_view code) {
  if (code.starts_with("http")) return "http";
  if (code.find('@') != std::string_view::npos) return "@";
  if (code.size() >= 16) return std::to_string(code.size());
  return std::string(code.substr(0, code.find_first_of("0123456789"))) + "0";
}

bool is_question(std::string_view cell) {
  return cell.ends_with('?') || cell.ends_with("？") || cell.ends_with("؟") || cell.starts_with("Please ");
}

bool is_statement(std::string_view cell) {
  return cell.ends_with("。") || ((cell.ends_with('.') || cell.ends_with('!')) && std::ranges::count(cell, ' ') >= 3);
}

/// How one row compares with the records.
struct Evidence {
  std::size_t filled = 0;
  /// Numbers and dates.
  std::size_t values = 0;
  /// Numbers, dates and codes in columns of the same.
  std::size_t agreeing = 0;
  /// Words in columns of numbers, dates or codes.
  std::size_t contrasting = 0;
  /// Numbers and dates in columns of something else.
  std::size_t misplaced = 0;
  /// Words that the records hold too, in the same column.
  std::size_t recurring = 0;
  std::size_t usual_names = 0;
  /// Cells that read as answers and as questions.
  std::size_t statements = 0;
  std::size_t questions = 0;
  /// The share of the records' cells that lie under its own.
  double coverage = 0;

  std::size_t strength() const { return contrasting + usual_names; }
  bool reads_as_answers() const { return statements > 0 && questions == 0; }
  bool is_record() const {
    if (strength() + misplaced == 0 && (recurring > 0 || reads_as_answers())) return true;
    return agreeing > strength() + misplaced;
  }
  bool may_be_header() const { return !is_record() && (values * 2 < filled || usual_names > 0); }
};

/// What the columns hold, judged by the last third of the rows, which lies below any titles.
class Body {
 public:
  explicit Body(std::span<const Row> rows) {
    for (const Row& row : rows) {
      if (count_filled(row.cells) > 1) rows_.push_back(&row);
      width_ = std::max(width_, row.cells.size());
    }
    rows_.erase(rows_.begin(), rows_.end() - static_cast<std::ptrdiff_t>((rows_.size() + 2) / 3));
    for (std::size_t column = 0; column < std::min(width_, kColumnsJudged); ++column) columns_.push_back(study(column));
  }

  bool has_one_column() const { return rows_.empty(); }
  bool is_used(std::size_t column) const { return column < columns_.size() && columns_[column].filled > 0; }
  std::size_t used_columns() const { return std::ranges::count_if(columns_, &Column::filled); }

  std::vector<bool> holds_values() const {
    std::vector<bool> flags(width_);
    for (std::size_t column = 0; column < columns_.size(); ++column)
      flags[column] = columns_[column].kind != CellKind::text;
    return flags;
  }

  Evidence judge(const Row& row) const {
    Evidence evidence;
    std::vector<const Row*> others = rows_;
    std::erase_if(others, [&](const Row* other) { return same_cells(*other, row); });
    double cells = 0;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      cells += static_cast<double>(columns_[column].filled);
      if (cell_at(row, column).empty()) continue;
      ++evidence.filled;
      evidence.coverage += static_cast<double>(columns_[column].filled);
      judge_cell(cell_at(row, column), column, others, evidence);
    }
    evidence.coverage /= std::max(cells, 1.0);
    return evidence;
  }

 private:
  struct Column {
    CellKind kind = CellKind::text;
    std::size_t filled = 0;
    std::vector<std::string> series;
  };

  Column study(std::size_t index) const {
    Column column;
    std::array<std::size_t, 5> counts{};
    for (const Row* row : rows_) {
      const CellKind kind = kind_of(cell_at(*row, index));
      if (kind == CellKind::blank) continue;
      ++counts[static_cast<std::size_t>(kind)];
      ++column.filled;
      if (kind == CellKind::code) column.series.push_back(series_of(cell_at(*row, index)));
    }
    const std::size_t commonest = best_index(counts);
    if (counts[commonest] * 5 >= std::max(column.filled * 3, rows_.size()))
      column.kind = static_cast<CellKind>(commonest);
    return column;
  }

  void judge_cell(std::string_view cell, std::size_t index, std::span<const Row*> others, Evidence& evidence) const {
    const Column& column = columns_[index];
    const CellKind kind = kind_of(cell);
    if (kind == CellKind::blank) return;
    if (kind == CellKind::number || kind == CellKind::date) {
      ++evidence.values;
      if (column.filled > 0) ++(kind == column.kind ? evidence.agreeing : evidence.misplaced);
    } else if (kind == CellKind::code && column.kind == CellKind::code) {
      if (std::ranges::count(column.series, series_of(cell)) > 0) ++evidence.agreeing;
    } else if (std::ranges::any_of(others, [&](const Row* other) { return cell_at(*other, index) == cell; })) {
      ++evidence.recurring;
    } else {
      evidence.contrasting += column.kind != CellKind::text ? 1 : 0;
      evidence.usual_names += is_usual_name(cell) ? 1 : 0;
      evidence.questions += is_question(cell) ? 1 : 0;
      evidence.statements += is_statement(cell) ? 1 : 0;
    }
  }

  std::vector<const Row*> rows_;
  std::size_t width_ = 0;
  std::vector<Column> columns_;
};

/// Whether a later row names the columns better: `held` was then a title, export details or another table's header.
bool displaces(const Evidence& later, const Evidence& held, bool after_blank) {
  if (later.coverage > held.coverage + 0.1)
    return later.strength() > later.agreeing || (after_blank && later.agreeing == 0);
  return after_blank && later.agreeing == 0 && later.coverage >= held.coverage &&
         later.strength() >= std::max<std::size_t>(held.strength(), 1);
}

std::size_t words_in(std::span<const Row> rows) {
  std::size_t spaces = 0;
  for (const Row& row : rows) {
    for (const std::string_view cell : row.cells) spaces += std::ranges::count(cell.substr(0, 1000), ' ');
  }
  return spaces;
}

/// Of several tables one below another, it heads the first unless a later one holds more words.
std::optional<std::size_t> find_names_row(std::span<const Row> rows, const Body& body) {
  std::optional<std::size_t> found;
  Evidence held;
  std::size_t records = 0;
  for (std::size_t index = 0; index < std::min(rows.size(), kRowsSearched); ++index) {
    const Evidence evidence = body.judge(rows[index]);
    // A lone name heads the second of two columns, as over pandas' index; any other lone cell is a title.
    const bool lone_name = body.used_columns() <= 2 && body.is_used(0) && cell_at(rows[index], 0).empty();
    if (evidence.filled < 2 && !lone_name) continue;
    if (rows.size() == 1 && evidence.values == 0 && !evidence.reads_as_answers()) return 0;
    if (evidence.is_record() && evidence.misplaced == 0 && evidence.coverage > 0.7) ++records;
    if (records > 1 || (records > 0 && held.coverage > 0.9 && held.strength() > 1)) break;
    if (!evidence.may_be_header() || (found && same_cells(rows[index], rows[*found]))) continue;
    if (found && index - *found > kMostDetailRows &&
        words_in(rows.first(index).subspan(*found + 1)) > words_in(rows.subspan(index)))
      break;
    if (found ? displaces(evidence, held, rows[index].after_blank) : records == 0 || evidence.strength() > 1) {
      found = index;
      held = evidence;
    }
  }
  return found;
}

/// SurveyMonkey's second row says this under a question that has only one column.
bool is_filler(std::string_view cell) {
  return cell == "Response" || cell == "Open-Ended Response";
}

/// Qualtrics' third row.
bool holds_import_ids(const Row& row) {
  return std::ranges::any_of(row.cells, [](std::string_view cell) {
    return cell.starts_with("{\"ImportId\"") || cell.starts_with("{'ImportId'");
  });
}

/// Whether `row` has a cell in a used column where `other` has none.
bool fills_gaps(const Row& row, const Row& other, const Body& body) {
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (body.is_used(column) && !cell_at(row, column).empty() && cell_at(other, column).empty()) return true;
  }
  return false;
}

/// Short words over columns of values, and bracketed ones over any.
bool holds_units(const Row& row, const Body& body) {
  if (body.has_one_column()) return false;
  const std::vector<bool> holds_values = body.holds_values();
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const std::string_view cell = cell_at(row, column);
    const bool bracketed = cell.starts_with('(') || cell.starts_with('[');
    if (cell.size() > 16 || !(cell.empty() || cell == "-" || bracketed || holds_values[column])) return false;
  }
  return true;
}

/// Whether the row at `index` carries on the header above it, with questions, choices or units.
bool continues_header(std::span<const Row> rows, std::size_t index, const Body& body) {
  const Row& row = rows[index];
  if (holds_import_ids(row) || (index + 1 < rows.size() && holds_import_ids(rows[index + 1]))) return true;
  if (row.after_blank || index + 1 == rows.size()) return false;
  const bool first_blank = cell_at(row, 0).empty() && !cell_at(rows[index + 1], 0).empty();
  if (first_blank && std::ranges::any_of(row.cells, is_filler)) return true;
  const Evidence evidence = body.judge(row);
  if (evidence.agreeing + evidence.misplaced > 0) return false;
  if (first_blank && body.holds_values()[0] && fills_gaps(row, rows[index - 1], body)) return true;
  if (evidence.recurring > 0 || (evidence.reads_as_answers() && evidence.contrasting < 4)) return false;
  return evidence.contrasting >= 2 || holds_units(row, body);
}

/// Whether the row before `index` has names that span its columns, without which they are blank or alike.
bool has_row_of_groups(std::span<const Row> rows, std::size_t index, const Body& body) {
  if (index == 0 || rows[index].after_blank) return false;
  const Row& above = rows[index - 1];
  if (count_filled(above.cells) < 2 || !body.judge(above).may_be_header()) return false;
  std::vector<std::string> names = rows[index].cells;
  sort_unique(names);
  return fills_gaps(above, rows[index], body) || count_filled(names) < count_filled(rows[index].cells);
}

/// "Group - part". With `only_repeats`, a part that is a name by itself stays as it is.
std::vector<std::string> joined_names(const Row& groups, const Row& parts, bool only_repeats) {
  std::unordered_map<std::string_view, std::size_t> uses;
  for (const std::string& part : parts.cells) ++uses[trim(part)];
  std::vector<std::string> names(std::max(groups.cells.size(), parts.cells.size()));
  std::string group;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string_view part = cell_at(parts, column);
    if (!cell_at(groups, column).empty()) {
      group = shorten(cell_at(groups, column), 1000);
      names[column] = cell_at(groups, column);
    }
    if (part.empty() || (is_filler(part) && !names[column].empty())) continue;
    names[column] =
        group.empty() || (only_repeats && uses[part] == 1) ? std::string(part) : group + " - " + std::string(part);
  }
  return names;
}

std::string_view only_cell(const Row& row) {
  const auto cell = std::ranges::find_if(row.cells, [](const std::string& text) { return !trim(text).empty(); });
  return cell == row.cells.end() ? std::string_view() : trim(*cell);
}

/// With one column there are no values to contrast with, so the first cell must look unlike the texts below it.
bool heads_one_column(std::span<const Row> rows, const InputOptions& options) {
  const std::string_view first = only_cell(rows[0]);
  if (is_usual_name(first) || (!options.text.empty() && name_key(first) == name_key(options.text[0]))) return true;
  const auto rare_below = [&](auto test) {
    return std::ranges::count_if(rows.subspan(1), test, only_cell) * 10 < std::ssize(rows) - 1;
  };

  const auto is_identifier = [](std::string_view cell) {
    return kind_of(cell) == CellKind::code ||
           (cell.find(' ') == std::string_view::npos && cell.find('_') != std::string_view::npos);
  };
  const auto is_short = [](std::string_view cell) {
    return cell.size() <= 30 && std::ranges::count(cell, ' ') < 2 && !cell.ends_with('.') && !cell.ends_with('!');
  };
  if (rows.size() > 10 && is_short(first) && rare_below(is_short)) return true;
  return (is_question(first) && !first.starts_with("Please") && rare_below(is_question)) ||
         (is_identifier(first) && rare_below(is_identifier));
}

std::optional<std::size_t> find_lone_name(std::span<const Row> rows, const InputOptions& options) {
  for (std::size_t index = 1; index < std::min<std::size_t>(rows.size(), 4); ++index) {
    const bool below_title = rows[index].after_blank && is_usual_name(only_cell(rows[index]));
    if (below_title && !is_usual_name(only_cell(rows[0]))) return index;
  }
  return heads_one_column(rows, options) ? std::optional<std::size_t>(0) : std::nullopt;
}

}  // namespace

bool same_cells(const Row& one, const Row& other) {
  for (std::size_t column = 0; column < std::max(one.cells.size(), other.cells.size()); ++column) {
    if (cell_at(one, column) != cell_at(other, column)) return false;
  }
  return true;
}

Header find_header(std::span<const Row> rows, const InputOptions& options) {
  if (rows.empty()) return {};
  const Body body(rows);
  Header header{.holds_values = body.holds_values()};
  std::optional<std::size_t> found;
  if (!options.header_row) {
    found = body.has_one_column() ? find_lone_name(rows, options) : find_names_row(rows, body);
  } else if (*options.header_row > 0) {
    found = 0;
  }
  if (!found) return header;

  header.begin = has_row_of_groups(rows, *found, body) ? *found - 1 : *found;
  header.end = *found + 1;
  while (header.end < std::min(rows.size(), header.begin + kMostHeaderRows) &&
         continues_header(rows, header.end, body)) {
    ++header.end;
  }
  const Row& first = rows[header.begin];
  const bool joined = header.begin < *found || (header.end > *found + 1 && fills_gaps(rows[*found + 1], first, body));
  const bool only_repeats = header.begin < *found && !fills_gaps(first, rows[*found], body) &&
                            std::ranges::none_of(rows[*found].cells, is_filler);
  header.names = joined ? joined_names(first, rows[header.begin + 1], only_repeats) : first.cells;
  if (!joined && header.end > *found + 1 && !holds_import_ids(rows[*found + 1]) &&
      !holds_units(rows[*found + 1], body)) {
    header.questions = rows[*found + 1].cells;
  }
  return header;
}

}  // namespace conspect
