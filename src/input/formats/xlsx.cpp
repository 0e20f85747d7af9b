#include <fmt/core.h>

#include <algorithm>

#include "base/indices.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "input/formats/grid.h"
#include "input/formats/readers.h"
#include "input/formats/workbook.h"
#include "input/text_column.h"
#include "text/display.h"

namespace conspect {

namespace {

/// A sheet that was read to see whether it is the one wanted.
struct Trial {
  Table table;
  std::vector<std::string> questions;
  Layout layout;
  std::vector<std::string> notes;
  /// Compared in order: whether it has the column named by the options, whether it is visible, and its words.
  std::tuple<bool, bool, double> merit{false, false, -1};
  bool has_free_text = false;
};

bool has_column(const Table& table, std::string_view name) {
  try {
    find_column(table, name, "--text");
    return true;
  } catch (const InputError&) {
    return false;
  }
}

class WorkbookReader {
 public:
  WorkbookReader(Archive& archive, const ReadContext& context)
      : archive_(archive), context_(context), workbook_(read_workbook(archive, context)) {}

  void read(TableBuilder& table, Layout& layout) {
    layout.format = "XLSX";
    for (const Workbook::Sheet& sheet : workbook_.sheets) layout.sheets.push_back(sheet.name);
    if (layout.sheets.empty())
      throw InputError(fmt::format("{} has no sheet of cells. Check the export.", context_.name));
    if (!context_.options.sheet.empty()) {
      read_one(find_name(layout.sheets, context_.options.sheet, "--sheet", "sheet"), table, layout, context_.monitor);
    } else if (layout.sheets.size() == 1) {
      read_one(0, table, layout, context_.monitor);
    } else {
      read_best(table, layout);
    }
  }

 private:
  void read_one(std::size_t index, TableBuilder& table, Layout& layout, const Monitor& monitor) {
    const Workbook::Sheet& sheet = workbook_.sheets[index];
    layout.sheet = sheet.name;
    const ReadContext context{fmt::format("{}, sheet {}", context_.name, in_quotes(sheet.name)), context_.options,
                              monitor};
    Grid grid(table, layout, context);
    read_sheet(archive_, workbook_, sheet, context, [&](Row& row) { grid.add(row); });
    grid.finish();
  }

  Trial try_sheet(std::size_t index) {
    Trial trial;
    const Monitor monitor{.note = [&](std::string_view message) { trial.notes.emplace_back(message); },
                          .cancelled = context_.monitor.cancelled};
    TableBuilder builder(monitor);
    builder.start_input(context_.name);
    read_one(index, builder, trial.layout, monitor);
    trial.questions = builder.questions();
    trial.table = builder.take();
    if (trial.table.rows() == 0) return trial;
    double best = 0;
    for (const TextScore& column : score_columns(trial.table, monitor)) {
      best = std::max(best, column.words);
      trial.has_free_text |= column.is_free_text;
    }
    const std::vector<std::string>& wanted = context_.options.text;
    trial.merit = {!wanted.empty() && has_column(trial.table, wanted[0]), !workbook_.sheets[index].hidden, best};
    return trial;
  }

  void read_best(TableBuilder& table, Layout& layout) {
    Trial best;
    std::vector<double> scores;
    for (std::size_t index = 0; index < workbook_.sheets.size(); ++index) {
      Trial trial = try_sheet(index);
      scores.push_back(trial.has_free_text ? std::get<double>(trial.merit) : 0);
      if (index == 0 || trial.merit > best.merit) best = std::move(trial);
    }
    std::string others;
    for (const std::size_t index : best_first(scores, 4)) {
      if (layout.sheets[index] == best.layout.sheet || scores[index] * 20 <= std::get<double>(best.merit)) continue;
      others += (others.empty() ? " Others with text, for --sheet: " : ", ") + in_quotes(layout.sheets[index]);
    }
    note(context_.monitor, fmt::format("{}: reading sheet {}, one of {}.{}{}", context_.name,
                                       in_quotes(best.layout.sheet), scores.size(), others, others.empty() ? "" : "."));
    for (const std::string& message : best.notes) note(context_.monitor, message);
    layout.sheet = best.layout.sheet;
    layout.header_row = best.layout.header_row;
    layout.header_rows = best.layout.header_rows;
    layout.skipped_rows = best.layout.skipped_rows;
    table.add_table(best.table, best.questions);
  }

  Archive& archive_;
  const ReadContext& context_;
  Workbook workbook_;
};

}  // namespace

void read_xlsx(Archive& archive, const ReadContext& context, TableBuilder& table, Layout& layout) {
  WorkbookReader(archive, context).read(table, layout);
}

}  // namespace conspect
