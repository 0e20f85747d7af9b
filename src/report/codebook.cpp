#include "report/masked_study.h"
#include "report/report.h"
#include "report/writing.h"
#include "text/csv_cells.h"
#include "text/display.h"

namespace conspect {

std::string export_codebook(const Study& study) {
  const Study safe = masked(study);
  const bool has_questions = safe.questions.size() > 1;
  std::string table = std::string(kByteOrderMark) +
                      (has_questions ? "name,description,examples,question\n" : "name,description,examples\n");
  for (const Analysis& analysis : safe.questions) {
    for (const Theme& theme : analysis.themes) {
      std::string examples;
      for (const Sentence& sentence : selection_of(theme.summary, theme.writing)) {
        if (sentence.kind == SentenceKind::quote) examples += (examples.empty() ? "" : "\n") + printable(sentence.text);
      }
      append_cell(table, theme.name);
      append_cell(table, theme.description);
      append_cell(table, examples);
      if (has_questions) append_cell(table, analysis.question.name);
      table.back() = '\n';
    }
  }
  return table;
}

}  // namespace conspect
