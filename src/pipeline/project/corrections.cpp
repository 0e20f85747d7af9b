#include "pipeline/project/corrections.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>
#include <set>
#include <unordered_map>

#include "analysis/themes.h"
#include "conspect/error.h"
#include "conspect/inspect.h"
#include "conspect/tally.h"
#include "input/column_names.h"
#include "input/table_reader.h"
#include "pipeline/project/carry_over.h"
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

struct Copy {
  Sheet answers;
  std::optional<Sheet> themes;
  std::optional<Sheet> respondents;
};

/// A question, and one of its records.
using AnswerPlace = std::pair<std::size_t, std::uint32_t>;

/// How far a copy is from one state of the project.
struct Distance {
  /// Among the figures that nobody corrects; and among the other cells.
  std::size_t figures = 0;
  std::size_t cells = 0;

  bool operator<(const Distance& other) const {
    return std::tie(figures, cells) < std::tie(other.figures, other.cells);
  }
};

/// Whatever mark the spreadsheet used for the decimals.
std::optional<double> fit_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  double fit = 0;
  const bool is_number = std::from_chars(cell.data(), cell.data() + cell.size(), fit).ec == std::errc();
  return is_number ? std::optional(fit) : std::nullopt;
}

/// Compares a copy with one state of the project.
class Reader {
 public:
  /// `present` is the latest state. Both are masked, as the files are.
  Reader(const Copy& copy, Study study, const Study& present)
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
    read_answers(copy.answers);
    if (copy.themes) read_names(*copy.themes);
    if (copy.respondents) read_marks(*copy.respondents);
  }

  const Study& study() const { return study_; }
  Distance distance() const { return distance_; }
  /// Whether the copy has what tells the states apart. Without fits, it is a list of the user's own.
  bool has_fits() const { return fits_ > 0; }
  bool has_row(const AnswerPlace& answer) const { return seen_.contains(answer); }

  std::vector<Corrections> take(const Sheet& answers) {
    constexpr std::size_t kFewestToJudge = 10;
    if (fits_ >= kFewestToJudge && 2 * foreign_rows_ > fits_)
      answers.refuse(-1,
                     "this file is of another run, whose ids stand for other themes. To apply "
                     "its names all the same, delete the columns fit and theme_id");
    if (!refusal_.empty()) throw InputError(refusal_);
    return std::move(all_);
  }

 private:
  struct Columns {
    std::optional<std::size_t> id, name, note, fit;
  };

  /// A row that makes no sense here may do so in another state.
  void attempt(const std::function<void()>& read_row) {
    try {
      read_row();
    } catch (const InputError& error) {
      if (refusal_.empty()) refusal_ = error.what();
    }
  }

  void read_answers(const Sheet& sheet) {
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

  void read_names(const Sheet& sheet) {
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
        if (person != people.end())
          attempt([&] { read_person(sheet, row, columns, question, person->second, mentioned); });
      }
      distance_.cells += all_[question].marks.size();
    }
  }

  AnswerPlace find_answer(const Sheet& sheet, std::size_t row, const std::string& id) const {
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

  void read_answer(const Sheet& sheet, std::size_t row, const Columns& columns, std::size_t question,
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
  const Study& present_;
  std::vector<Corrections> all_;
  /// By question and id. Nothing for an id that is shown for several records.
  std::vector<std::unordered_map<std::string, std::optional<std::uint32_t>>> records_;
  std::set<AnswerPlace> seen_;
  Distance distance_;
  /// The rows that have a fit, and those of them that look like another run's.
  std::size_t fits_ = 0;
  std::size_t foreign_rows_ = 0;
  std::string refusal_;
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

Copy read_copy(const fs::path& file, const Monitor& monitor) {
  const Monitor quiet{.cancelled = monitor.cancelled};
  const std::vector<std::string> sheets = sheets_of(file, quiet);
  const auto has = [&](std::string_view name) { return std::ranges::count(sheets, name) > 0; };
  Copy copy{Sheet(file, has(kAnswersSheet) ? kAnswersSheet : "", quiet)};
  if (has(kThemesSheet)) copy.themes.emplace(file, kThemesSheet, quiet);
  if (has(kRespondentsSheet)) copy.respondents.emplace(file, kRespondentsSheet, quiet);
  return copy;
}

struct Origin {
  /// Of the state that the copy was taken from.
  std::shared_ptr<Reader> reader;
  /// The records that a file of the same name has moved since.
  std::set<AnswerPlace> moved;
};

void add_moved(const Study& before, const Study& after, std::set<AnswerPlace>& moved) {
  for (std::size_t question = 0; question < before.questions.size(); ++question) {
    for (std::uint32_t record = 0; record < before.questions[question].placements.size(); ++record) {
      if (destination_of(before.questions[question], record) != destination_of(after.questions[question], record))
        moved.emplace(question, record);
    }
  }
}

/// The closest state. Among equals it is the latest, unless that has a batch of which the copy shows nothing.
Origin find_origin(const Copy& copy, const Study& present, const std::string& heading, const StepBack& step_back) {
  Origin best{std::make_shared<Reader>(copy, present, present)};
  Origin next = best;
  while (step_back && next.reader->has_fits()) {
    const std::optional<Study> earlier = step_back();
    if (!earlier) break;
    const Study& later = next.reader->study();
    if (later.history.back().starts_with(heading)) add_moved(*earlier, later, next.moved);
    next.reader = std::make_shared<Reader>(copy, masked(*earlier), present);
    const Distance least = best.reader->distance();
    const Distance own = next.reader->distance();
    if (own.figures > least.figures || (least.figures == 0 && least < own)) break;
    if (own < least || (!(least < own) && earlier->corpus->size() < best.reader->study().corpus->size())) best = next;
  }
  return best;
}

/// Whoever goes on working in a file that was applied may take a correction back. It is that file, and no colleague's,
/// if it still asks for much of what it did then.
void take_back(const Origin& origin, const Study& present, std::vector<Corrections>& all) {
  std::set<AnswerPlace> dropped = origin.moved;
  std::size_t repeated = 0;
  for (std::size_t question = 0; question < all.size(); ++question) {
    for (const Corrections::Move& move : all[question].moves) {
      const bool is_done = move.is_new || move.to == destination_of(present.questions[question], move.record);
      repeated += dropped.erase({question, move.record}) > 0 && is_done ? 1 : 0;
    }
  }
  if (repeated < dropped.size()) return;
  for (const auto& [question, record] : dropped) {
    const Analysis& then = origin.reader->study().questions[question];
    const auto is_marked = [own = record](const Corrections::Mark& mark) { return mark.record == own; };
    if (origin.reader->has_row({question, record}) && std::ranges::none_of(all[question].marks, is_marked))
      all[question].moves.push_back({record, std::string(destination_of(then, record))});
  }
}

}  // namespace

std::string heading_of_step(const fs::path& file) {
  return fmt::format("From {}: ", printable(file.filename().string()));
}

std::vector<Corrections> read_corrections(const fs::path& file, const Study& study, const Monitor& monitor,
                                          const StepBack& step_back) {
  const Copy copy = read_copy(file, monitor);
  const Study present = masked(study);
  const Origin origin = find_origin(copy, present, Masker(study.output)(heading_of_step(file)), step_back);
  std::vector<Corrections> all = origin.reader->take(copy.answers);
  const Study& then = origin.reader->study();
  if (const std::size_t steps = present.history.size() - then.history.size(); steps > 0)
    note(monitor, fmt::format("{} is {} behind the project; only what was changed in it is applied", file.string(),
                              counted(steps, "step")));
  take_back(origin, present, all);
  for (std::size_t question = 0; question < all.size(); ++question)
    all[question] = carry_over(std::move(all[question]), then.questions[question], present.questions[question]);
  all.resize(present.questions.size());
  return all;
}

}  // namespace conspect
