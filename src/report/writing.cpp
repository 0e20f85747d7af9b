#include "report/writing.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/corpus.h"
#include "text/display.h"

namespace conspect {

std::string cited_records(const Sentence& sentence, const Corpus& corpus) {
  std::set<std::size_t> seen;
  std::string ids;
  for (const Source& source : sentence.sources) {
    if (seen.insert(source.field.record).second) ids += (seen.size() > 1 ? ", " : "") + corpus.ids[source.field.record];
  }
  return (seen.size() == 1 ? "record " : "records ") + ids;
}

std::string cite_quote(const Sentence& quote, const Corpus& corpus) {
  return fmt::format(
      "record {}{}", corpus.ids[quote.sources[0].field.record],
      quote.similar.size() > 1 ? fmt::format(", and {} similar", with_commas(quote.similar.size() - 1)) : "");
}

std::string describe(const std::optional<Writing>& writing) {
  if (writing && !writing->lost.empty()) return fmt::format("No prose: {}.", writing->lost);
  if (!writing || writing->dropped.empty()) return "";
  return fmt::format("The screen dropped {}.", counted(writing->dropped.size(), "written sentence"));
}

bool has_written_name(const Theme& theme) {
  return theme.writing && !theme.writing->phrase_name.empty();
}

bool is_prose(const Summary& summary) {
  return !summary.empty() && summary[0].kind == SentenceKind::written;
}

bool has_prose(const Analysis& analysis) {
  return is_prose(analysis.summary) || std::ranges::any_of(analysis.themes, is_prose, &Theme::summary);
}

const Summary& selection_of(const Summary& summary, const std::optional<Writing>& writing) {
  static const Summary none;
  if (!is_prose(summary)) return summary;
  return writing ? writing->selection : none;
}

std::string written_notice(const Method& method) {
  return fmt::format(
      "What is marked as written is by the language model {}. It was screened against the texts that it cites, and "
      "may still be wrong.",
      method.llm);
}

}  // namespace conspect
