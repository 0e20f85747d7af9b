#include "pipeline/corrections.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "analysis/themes.h"
#include "conspect/error.h"
#include "conspect/inspect.h"
#include "conspect/tally.h"
#include "input/batch.h"
#include "input/column_names.h"
#include "input/table_reader.h"
#include "report/masked_study.h"
#include "report/report.h"
#include "report/workbook.h"
#include "store/project.h"
#include "text/csv_cells.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

/// A table's cells as they were meant, by the names of its columns.
class Sheet {
 public:
  Sheet(const fs::path& file, std::string_view sheet, const Monitor& monitor)
      : name_(sheet.empty() ? file.string() : fmt::format("{}, sheet {}", file.string(), sheet)),
        table_(read_table(file, {.sheet = std::string(sheet), .header_row = 1}, monitor)) {}

  const Table& table() const { return table_; }
  std::optional<std::size_t> column(std::string_view name) const { return column_named(table_, name); }
  std::string cell(std::size_t row, std::optional<std::size_t> column) const {
    return column ? one_line(without_guard(table_.cell(row, *column))) : "";
  }
  [[noreturn]] void refuse(std::size_t row, std::string_view reason) const {
    throw InputError(fmt::format("{}, row {}: {}. Nothing was changed.", name_, row + 2, reason));
  }

 private:
  std::string name_;
  Table table_;
};

class Reader {
 public:
  /// Ids and names are compared as the files show them.
  explicit Reader(const Study& study) : study_(masked(study)), all_(study.questions.size()), records_(all_.size()) {
    for (std::size_t question = 0; question < all_.size(); ++question) {
      const std::vector<std::string>& ids = study_.questions[question].corpus->ids;
      for (std::uint32_t record = 0; record < ids.size(); ++record) {
        const auto [entry, is_first] = records_[question].emplace(one_line(ids[record]), record);
        if (!is_first) entry->second.reset();
      }
    }
  }

  void read_answers(const Sheet& sheet) {
    const auto id = sheet.column("id");
    const Columns columns{sheet.column("theme_id"), sheet.column("theme"), sheet.column("note")};
    if (!id || (!columns.id && !columns.name))
      sheet.refuse(-1, "the columns id, and theme or theme_id, are missing. Start from documents.csv or the workbook");
    std::set<std::pair<std::size_t, std::uint32_t>> seen;
    for (std::size_t row = 0; row < sheet.table().rows(); ++row) {
      const std::string own = sheet.cell(row, id);
      if (own.empty() && sheet.cell(row, columns.id).empty() && sheet.cell(row, columns.name).empty()) continue;
      const auto [question, record] = find_answer(sheet, row, own);
      if (!seen.emplace(question, record).second)
        sheet.refuse(row, fmt::format("record {} comes twice; keep one row", in_quotes(own)));
      read_answer(sheet, row, columns, question, record);
    }
    for (std::size_t question = 0; question < all_.size(); ++question) find_renames(question);
  }

  void read_names(const Sheet& sheet) {
    const auto id = sheet.column("Theme id");
    const auto name = sheet.column("Theme");
    for (std::size_t question = 0; question < all_.size(); ++question) {
      std::map<std::string, std::string> names;
      for (const Theme* theme : all_levels(study_.questions[question])) names.emplace(theme->id, one_line(theme->name));
      for (std::size_t row = 0; row < sheet.table().rows(); ++row) {
        const auto known = names.find(sheet.cell(row, id));
        const std::string given = sheet.cell(row, name);
        if (known != names.end() && !given.empty() && given != known->second)
          all_[question].names[known->first] = given;
      }
    }
  }

  void read_marks(const Sheet& sheet) {
    const Corpus& whole = *study_.corpus;
    for (std::size_t question = 0; question < all_.size(); ++question) {
      const Analysis& analysis = study_.questions[question];
      std::vector<std::pair<std::size_t, std::uint32_t>> columns;  // the sheet's, and its theme
      for (std::size_t column = 0; column < sheet.table().columns().size(); ++column) {
        const std::string& heading = sheet.table().columns()[column];
        if (const auto theme = find_id(analysis.themes, heading.substr(0, heading.find(':'))))
          columns.emplace_back(column, *theme);
      }
      std::unordered_map<std::string, std::vector<std::uint32_t>> people;
      for (std::uint32_t record = 0; record < analysis.placements.size(); ++record) {
        if (analysis.placements[record].status <= Status::unplaced)
          people[one_line(respondent_name(whole, analysis.question.in_whole(record)))].push_back(record);
      }
      std::set<std::pair<std::uint32_t, std::uint32_t>> mentioned;
      for (const Coding& coding : code_records(analysis)) mentioned.emplace(coding.record, coding.theme);
      for (std::size_t row = 0; row < sheet.table().rows(); ++row) {
        const auto person = people.find(sheet.cell(row, 0));
        if (person != people.end()) read_person(sheet, row, columns, question, person->second, mentioned);
      }
    }
  }

  std::vector<Corrections> take() { return std::move(all_); }

 private:
  struct Columns {
    std::optional<std::size_t> id, name, note;
  };

  std::pair<std::size_t, std::uint32_t> find_answer(const Sheet& sheet, std::size_t row, const std::string& id) const {
    const bool is_by_column = all_.size() > 1 && study_.corpus->text_columns.size() > 1 && !study_.corpus->joins_texts;
    const std::string asked = is_by_column ? sheet.cell(row, sheet.column("question")) : "";
    for (std::size_t question = 0; question < all_.size(); ++question) {
      const auto found = records_[question].find(id);
      if (found == records_[question].end() ||
          (is_by_column && one_line(study_.questions[question].question.name) != asked))
        continue;
      if (const auto record = found->second) return {question, *record};
      sheet.refuse(row, fmt::format("several records have the id {} once it is masked", in_quotes(id)));
    }
    sheet.refuse(
        row,
        fmt::format("the project has no record {}{}. A spreadsheet may have changed the id: import that column as text",
                    in_quotes(id), is_by_column ? " under the question " + in_quotes(asked) : ""));
  }

  void read_answer(const Sheet& sheet, std::size_t row, const Columns& columns, std::size_t question,
                   std::uint32_t record) {
    const Analysis& analysis = study_.questions[question];
    const Placement& now = analysis.placements[record];
    const Theme none;
    const Theme& present = now.status == Status::placed ? analysis.themes[now.theme] : none;
    const std::string id = sheet.cell(row, columns.id);
    const std::string name = sheet.cell(row, columns.name);
    const auto named =
        std::ranges::find(analysis.themes, fold(name), [](const Theme& theme) { return fold(one_line(theme.name)); });
    const bool has_new_id = !id.empty() && id != present.id;
    const bool has_new_name = !name.empty() && name != one_line(present.name);
    std::vector<Corrections::Move>& moves = all_[question].moves;
    if (has_new_id) {
      if (!find_id(analysis.themes, id))
        sheet.refuse(row,
                     fmt::format("there is no theme {}. To make one, write its name under theme and leave theme_id",
                                 in_quotes(id)));
      if (has_new_name && named != analysis.themes.end() && named->id != id)
        sheet.refuse(row, fmt::format("theme_id says {}, but theme says {}, which is {}. Change one of them", id,
                                      in_quotes(name), named->id));
      moves.push_back({record, id});
    } else if (has_new_name && named != analysis.themes.end() && named->id == present.id) {
      all_[question].names[present.id] = name;
    } else if (has_new_name) {
      moves.push_back(named == analysis.themes.end() ? Corrections::Move{record, name, true}
                                                     : Corrections::Move{record, named->id});
    } else if (now.status <= Status::unplaced && fold(sheet.cell(row, columns.note)).starts_with("set aside")) {
      moves.push_back({record, std::string(kDismissed)});
    } else if (now.status == Status::placed && ((columns.id && id.empty()) || (columns.name && name.empty()))) {
      moves.push_back({record, ""});
    }
  }

  /// A new name on all of one theme's records, and on no other, renames that theme.
  void find_renames(std::size_t question) {
    const Analysis& analysis = study_.questions[question];
    std::map<std::string, std::map<std::optional<std::uint32_t>, std::size_t>> origins;
    for (const Corrections::Move& move : all_[question].moves) {
      const Placement& now = analysis.placements[move.record];
      if (move.is_new) ++origins[move.to][now.status == Status::placed ? std::optional(now.theme) : std::nullopt];
    }
    for (const auto& entry : origins) {
      const auto whole = std::ranges::find_if(entry.second, [&](const auto& origin) {
        return origin.first && analysis.themes[*origin.first].size == origin.second;
      });
      if (whole == entry.second.end()) continue;
      const std::uint32_t theme = whole->first.value_or(0);
      all_[question].names[analysis.themes[theme].id] = entry.first;
      for (Corrections::Move& move : all_[question].moves) {
        if (move.is_new && move.to == entry.first) move = {move.record, analysis.themes[theme].id};
      }
      std::erase_if(all_[question].moves, [&](const Corrections::Move& move) {
        const Placement& now = analysis.placements[move.record];
        return now.status == Status::placed && now.theme == theme && move.to == analysis.themes[theme].id;
      });
    }
  }

  void read_person(const Sheet& sheet, std::size_t row, std::span<const std::pair<std::size_t, std::uint32_t>> columns,
                   std::size_t question, std::span<const std::uint32_t> records,
                   const std::set<std::pair<std::uint32_t, std::uint32_t>>& mentioned) {
    const Analysis& analysis = study_.questions[question];
    std::vector<Corrections::Mark>& marks = all_[question].marks;
    for (const auto& [column, theme] : columns) {
      const std::string cell = sheet.cell(row, column);
      if (cell != "0" && cell != "1" && !cell.empty())
        sheet.refuse(row, fmt::format("{} is under {}; write 0 or 1", in_quotes(cell), analysis.themes[theme].id));
      bool is_mentioned = false;
      for (const std::uint32_t record : records) {
        if (!mentioned.contains({record, theme})) continue;
        is_mentioned = true;
        if (cell != "1") marks.push_back({record, analysis.themes[theme].id, false});
      }
      if (is_mentioned || cell != "1") continue;
      if (records.size() > 1)
        sheet.refuse(row,
                     "this respondent has several answers, and a 1 does not say which is meant. Change the sheet "
                     "Answers instead");
      marks.push_back({records[0], analysis.themes[theme].id, true});
    }
  }

  Study study_;
  std::vector<Corrections> all_;
  /// By question and id. Nothing for an id that is shown for several records.
  std::vector<std::unordered_map<std::string, std::optional<std::uint32_t>>> records_;
};

std::vector<std::string> sheets_of(const fs::path& file, const Monitor& monitor) {
  if (fold(file.extension().string()) != ".xlsx") return {};
  const InputOptions options{.header_row = 1};
  Layout layout{.name = file.string()};
  TableBuilder builder(monitor);
  builder.start_input(layout.name);
  open_reader(file, {layout.name, options, monitor}, layout)->read(builder, layout);
  return layout.sheets;
}

}  // namespace

std::vector<Corrections> read_corrections(const fs::path& file, const Study& study, const Monitor& monitor) {
  const Monitor quiet{.cancelled = monitor.cancelled};
  const std::vector<std::string> sheets = sheets_of(file, quiet);
  const auto has = [&](std::string_view name) { return std::ranges::count(sheets, name) > 0; };
  Reader reader(study);
  reader.read_answers(Sheet(file, has(kAnswersSheet) ? kAnswersSheet : "", quiet));
  if (has(kThemesSheet)) reader.read_names(Sheet(file, kThemesSheet, quiet));
  if (has(kRespondentsSheet)) reader.read_marks(Sheet(file, kRespondentsSheet, quiet));
  return reader.take();
}

}  // namespace conspect
