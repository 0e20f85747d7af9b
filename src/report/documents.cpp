#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/labels.h"
#include "base/corpus.h"
#include "report/masked_study.h"
#include "report/report.h"
#include "text/csv_cells.h"
#include "text/unicode.h"

namespace conspect {

namespace {

std::string header(const Study& study) {
  const Table& table = study.corpus->table;
  std::vector<std::string> ours{"id", "theme_id", "theme", "fit", "note"};
  if (study.questions.size() > 1) ours.emplace_back("question");
  std::set<std::string> taken(ours.begin(), ours.end());
  for (const std::string& name : table.columns()) taken.insert(fold(name));
  std::string line = fmt::format("{}{},", kByteOrderMark, fmt::join(ours, ","));
  for (const std::string& original : table.columns()) {
    std::string name = original;
    if (std::ranges::count(ours, fold(name)) > 0) {
      do {
        name += "_input";
      } while (!taken.insert(fold(name)).second);
    }
    append_cell(line, name, &original == &table.columns().back() ? '\n' : ',');
  }
  return line;
}

void append_theme(std::string& line, std::optional<std::uint32_t> theme, const Analysis& analysis) {
  append_cell(line, theme ? std::string_view(analysis.themes[*theme].id) : "");
  append_cell(line, theme ? std::string_view(analysis.themes[*theme].name) : "");
}

}  // namespace

void for_each_answer(const Study& study, const std::function<void(const Analysis&, std::uint32_t)>& visit) {
  std::vector<std::uint32_t> next(study.questions.size());
  for (std::uint32_t record = 0; record < study.corpus->size(); ++record) {
    for (std::size_t index = 0; index < next.size(); ++index) {
      const Analysis& analysis = study.questions[index];
      if (next[index] < analysis.placements.size() && analysis.question.in_whole(next[index]) == record)
        visit(analysis, next[index]++);
    }
  }
}

std::string note_of(const Placement& placement) {
  if (placement.status == Status::placed) return "";
  return fmt::format("{}{}", placement.status == Status::unplaced ? "" : "set aside: ", name_of(placement.status));
}

void write_documents(const Study& study, const Sink& sink) {
  if (study.output.redact) return write_documents(masked(study), sink);
  const std::size_t columns = study.corpus->table.columns().size();
  sink(header(study));
  std::string line;
  for_each_answer(study, [&](const Analysis& analysis, std::uint32_t record) {
    const Placement& placement = analysis.placements[record];
    const bool is_placed = placement.status == Status::placed;
    line.clear();
    append_cell(line, analysis.corpus->ids[record]);
    append_theme(line, is_placed ? std::optional(placement.theme) : std::nullopt, analysis);
    line += is_placed ? fmt::format("{:.2f},,", placement.fit) : fmt::format(",{},", note_of(placement));
    if (study.questions.size() > 1) append_cell(line, analysis.question.name);
    for (std::size_t column = 0; column < columns; ++column)
      append_cell(line, analysis.corpus->table.cell(record, column), column + 1 == columns ? '\n' : ',');
    sink(line);
  });
}

void write_mentions(const Study& study, const Sink& sink) {
  const std::optional<Study> redacted = study.output.redact ? std::optional(masked(study)) : std::nullopt;
  const Study& safe = redacted ? *redacted : study;
  const Masker masker(study.output);
  const bool has_questions = safe.questions.size() > 1;
  const bool has_columns = safe.corpus->text_columns.size() > 1;
  sink(fmt::format("{}id,theme_id,theme,tone,start,end,text{}{}\n", kByteOrderMark, has_questions ? ",question" : "",
                   has_columns ? ",column" : ""));
  std::vector<std::size_t> next(safe.questions.size());
  std::string line;
  for_each_answer(safe, [&](const Analysis& analysis, std::uint32_t record) {
    const Corpus& corpus = *analysis.corpus;
    const std::size_t question = &analysis - safe.questions.data();
    std::size_t& index = next[question];
    for (; index < analysis.mentions.size() && analysis.mentions[index].source.field.record == record; ++index) {
      const Mention& mention = analysis.mentions[index];
      const Corpus& read = *study.questions[question].corpus;
      const Source source = as_read(mention.source, read, masker);
      line.clear();
      append_cell(line, corpus.ids[record]);
      append_theme(line, mention.theme, analysis);
      fmt::format_to(std::back_inserter(line), "{},{},{},", name_of(mention.tone), source.start, source.end);
      append_cell(line, masker(read.text(source)));
      if (has_questions) append_cell(line, analysis.question.name);
      if (has_columns) append_cell(line, corpus.table.columns()[mention.source.field.column]);
      line.back() = '\n';
      sink(line);
    }
  });
}

}  // namespace conspect
