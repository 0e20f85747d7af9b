#include "pipeline/project/corrected_copy.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "analysis/tally.h"
#include "analysis/themes.h"
#include "base/corpus.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "input/inspect.h"
#include "input/table_reader.h"
#include "report/report.h"
#include "report/workbook.h"
#include "store/project.h"
#include "text/csv_cells.h"
#include "text/display.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

/// Whatever mark the spreadsheet used for the decimals.
std::optional<double> fit_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  double fit = 0;
  const bool is_number = std::from_chars(cell.data(), cell.data() + cell.size(), fit).ec == std::errc();
  return is_number ? std::optional(fit) : std::nullopt;
}

/// Compares a copy with one state of the project.
class CopyReader {
 public:
  CopyReader(Study study, const Study& present)
      : study_(std::move(study)), present_(present), all_(study_.questions.size()), records_(all_.size()) {
    for (std::size_t question = 0; question < all_.size(); ++question) {
      const std::vector<std::string>& ids = study_.questions[question].corpus->ids;
      for (std::uint32_t record = 0; record < ids.size(); ++record) {
        const auto [entry, is_first] = records_[question].emplace(one_line(ids[record]), record);
        if (!is_first) entry->second.reset();
      }
      // A spreadsheet drops the zeros before a number.
      for (std::uint32_t record = 0; record < ids.size(); ++record) {
        const std::string& id = ids[record];
        if (id.starts_with('0') && id.find_first_not_of("0123456789") == std::string::npos)
          records_[question].emplace(id.substr(std::min(id.find_first_not_of('0'), id.size() - 1)), record);
      }
    }
  }

  CopyReading read(const CorrectedCopy& copy) && {
    constexpr std::size_t kFewestToJudge = 10;
    read_answers(copy.answers);
    if (copy.themes) read_names(*copy.themes);
    if (copy.respondents) read_marks(*copy.respondents);
    if (fits_ >= kFewestToJudge && 2 * foreign_rows_ > fits_) {
      refusal_.clear();
      attempt([&] {
        copy.answers.refuse(-1,
                            "this file is of another run, whose ids stand for other themes. To apply "
                            "its names all the same, delete the columns fit and theme_id");
      });
    }
    return {std::move(study_), std::move(all_), std::move(seen_), distance_, fits_ > 0, std::move(refusal_)};
  }

 private:
  struct Columns {
    std::optional<std::size_t> id, name, note, fit;
  };

  /// Keeps the first refusal.
  void attempt(const std::function<void()>& read_row) {
    try {
      read_row();
    } catch (const InputError& error) {
      if (refusal_.empty()) refusal_ = error.what();
    }
  }

  void read_answers(const CorrectedSheet& sheet) {
    const auto id = sheet.column("id");
    const Columns columns{sheet.column("theme_id"), sheet.column("theme"), sheet.column("note"), sheet.column("fit")};
    if (!id || (!columns.id && !columns.name))
      sheet.refuse(-1, "the columns id, and theme or theme_id, are missing. Start from documents.csv or the workbook");
    for (std::size_t row = 0, rows_read = 0; row < sheet.table().rows(); ++row) {
      const std::string own = sheet.cell(row, id);
      if (own.empty() && sheet.cell(row, columns.id).empty() && sheet.cell(row, columns.name).empty()) continue;
      attempt([&] {
        const AnswerPlace answer = find_answer(sheet, row, own);
        if (!seen_.insert(answer).second)
          sheet.refuse(row, fmt::format("record {} comes twice; keep one row", in_quotes(own)));
        read_answer(sheet, row, columns, answer.first, answer.second);
      });
      distance_.figures += seen_.size() == rows_read ? 1 : 0;
      rows_read = seen_.size();
    }
    for (std::size_t question = 0; question < all_.size(); ++question) find_renames(question);
  }

  void read_names(const CorrectedSheet& sheet) {
    const auto id = sheet.column("Theme id");
    const auto name = sheet.column("Theme");
    const auto count = sheet.column("Mentioned by");
    for (std::size_t question = 0; question < all_.size(); ++question) {
      const std::vector<const Theme*> themes = all_levels(study_.questions[question]);
      const Tally counts = tally(study_.questions[question]);
      for (std::size_t row = 0; row < sheet.table().rows(); ++row) {
        const auto known = std::ranges::find(themes, sheet.cell(row, id), &Theme::id);
        if (known == themes.end()) continue;
        std::string digits = sheet.cell(row, count);
        std::erase(digits, ',');
        if (count && digits != std::to_string(counts.reaches[known - themes.begin()].mention.raw)) ++distance_.figures;
        const std::string given = sheet.cell(row, name);
        if (given.empty() || given == one_line((*known)->name)) continue;
        all_[question].names[(*known)->id] = given;
        ++distance_.cells;
      }
    }
  }

  void read_marks(const CorrectedSheet& sheet) {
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
        if (person != people.end())
          attempt([&] { read_person(sheet, row, columns, question, person->second, mentioned); });
      }
      distance_.cells += all_[question].marks.size();
    }
  }

  AnswerPlace find_answer(const CorrectedSheet& sheet, std::size_t row, const std::string& id) const {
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

  void compare_fit(std::optional<double> fit, const Placement& placement, bool has_unknown_theme) {
    constexpr double kRounding = 0.006;
    const bool is_placed = placement.status == Status::placed;
    const bool differs = fit ? !is_placed || std::abs(*fit - placement.fit) > kRounding : is_placed;
    distance_.figures += differs ? 1 : 0;
    fits_ += fit ? 1 : 0;
    foreign_rows_ += fit && (differs || has_unknown_theme) ? 1 : 0;
  }

  void read_answer(const CorrectedSheet& sheet, std::size_t row, const Columns& columns, std::size_t question,
                   std::uint32_t record) {
    const Analysis& analysis = study_.questions[question];
    const Placement& now = analysis.placements[record];
    const Theme none;
    const Theme& present = now.status == Status::placed ? analysis.themes[now.theme] : none;
    const std::string id = fold(sheet.cell(row, columns.id));
    const std::string name = sheet.cell(row, columns.name);
    const auto named =
        std::ranges::find(analysis.themes, fold(name), [](const Theme& theme) { return fold(one_line(theme.name)); });
    const bool has_new_id = !id.empty() && id != present.id;
    const bool has_new_name = !name.empty() && name != one_line(present.name);
    distance_.cells +=
        (columns.id && id != present.id ? 1 : 0) + (columns.name && name != one_line(present.name) ? 1 : 0);
    compare_fit(fit_in(sheet.cell(row, columns.fit)), now,
                has_new_id && has_new_name && named == analysis.themes.end());
    std::vector<Corrections::Move>& moves = all_[question].moves;
    if (has_new_id) {
      if (!find_id(analysis.themes, id) && !find_id(present_.questions[question].themes, id))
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

  /// A new name on most of a theme's records renames that theme, if none of them keeps the old one.
  void find_renames(std::size_t question) {
    const Analysis& analysis = study_.questions[question];
    std::map<std::string, std::map<std::optional<std::uint32_t>, std::size_t>> origins;
    std::vector<std::size_t> leavers(analysis.themes.size());
    for (const Corrections::Move& move : all_[question].moves) {
      const Placement& now = analysis.placements[move.record];
      if (now.status == Status::placed) ++leavers[now.theme];
      if (move.is_new) ++origins[move.to][now.status == Status::placed ? std::optional(now.theme) : std::nullopt];
    }
    for (const auto& entry : origins) {
      const auto whole = std::ranges::find_if(entry.second, [&](const auto& origin) {
        const std::size_t size = origin.first ? analysis.themes[*origin.first].size : 0;
        return size > 0 && leavers[origin.first.value_or(0)] == size && 2 * origin.second > size;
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

  void read_person(const CorrectedSheet& sheet, std::size_t row,
                   std::span<const std::pair<std::size_t, std::uint32_t>> columns, std::size_t question,
                   std::span<const std::uint32_t> records,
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
  const Study& present_;
  std::vector<Corrections> all_;
  /// By question and id. Nothing for an id that is shown for several records.
  std::vector<std::unordered_map<std::string, std::optional<std::uint32_t>>> records_;
  std::set<AnswerPlace> seen_;
  CopyDistance distance_;
  /// The rows that have a fit, and those of them that look like another run's.
  std::size_t fits_ = 0;
  std::size_t foreign_rows_ = 0;
  std::string refusal_;
};

std::vector<std::string> sheets_of(const fs::path& file, const Monitor& monitor) {
  if (fold(file.extension().string()) != ".xlsx") return {};
  const InputOptions options{.header_row = 1};
  TableBuilder table(monitor);
  return read_input(file, {file.string(), options, monitor}, table).sheets;
}

}  // namespace

CorrectedSheet::CorrectedSheet(const fs::path& file, std::string_view sheet, const Monitor& monitor)
    : name_(sheet.empty() ? file.string() : fmt::format("{}, sheet {}", file.string(), sheet)),
      table_(read_table(file, {.sheet = std::string(sheet), .header_row = 1}, monitor)) {}

std::optional<std::size_t> CorrectedSheet::column(std::string_view name) const {
  return column_named(table_, name);
}

std::string CorrectedSheet::cell(std::size_t row, std::optional<std::size_t> column) const {
  return column ? one_line(without_guard(table_.cell(row, *column))) : "";
}

void CorrectedSheet::refuse(std::size_t row, std::string_view reason) const {
  throw InputError(fmt::format("{}, row {}: {}. Nothing was changed.", name_, row + 2, reason));
}

CorrectedCopy read_copy(const fs::path& file, const Monitor& monitor) {
  const Monitor quiet{.cancelled = monitor.cancelled};
  const std::vector<std::string> sheets = sheets_of(file, quiet);
  const auto has = [&](std::string_view name) { return std::ranges::count(sheets, name) > 0; };
  CorrectedCopy copy{CorrectedSheet(file, has(kAnswersSheet) ? kAnswersSheet : "", quiet)};
  if (has(kThemesSheet)) copy.themes.emplace(file, kThemesSheet, quiet);
  if (has(kRespondentsSheet)) copy.respondents.emplace(file, kRespondentsSheet, quiet);
  return copy;
}

CopyReading compare_copy(const CorrectedCopy& copy, Study state, const Study& present) {
  return CopyReader(std::move(state), present).read(copy);
}

}  // namespace conspect
