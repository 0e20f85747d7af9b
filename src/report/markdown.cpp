#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "report/reconstructed.h"
#include "report/report.h"
#include "report/writing.h"
#include "text/unicode.h"

namespace conspect {

namespace {

/// One line in which nothing is markup or becomes a link by itself. It must not start a line of the page.
std::string escape(std::string_view text) {
  const std::string line = printable(text);
  std::string escaped;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = std::string_view(line).substr(at);
    if (rest[0] == '<' || rest[0] == '>' || rest[0] == '&') {
      escaped += rest[0] == '<' ? "&lt;" : rest[0] == '>' ? "&gt;" : "&amp;";
      continue;
    }
    const bool makes_link =
        rest.starts_with("://") || (rest[0] == '.' && fold(line.substr(at < 3 ? 0 : at - 3, 3)) == "www");
    if (makes_link || std::string_view("\\`*_{}[]#|~$@^").find(rest[0]) != std::string_view::npos) escaped += '\\';
    escaped += rest[0];
  }
  return escaped;
}

std::string list_quotes(const Summary& summary, const Corpus& corpus) {
  std::string list;
  for (const Sentence& sentence : summary) {
    if (sentence.kind == SentenceKind::reconstructed) {
      list += fmt::format("- *{}:* {} (nearest: {})\n", kReconstructedLabel, escape(sentence.text),
                          escape(cited_records(sentence, corpus)));
      continue;
    }
    const std::size_t others = sentence.similar.size() - 1;
    list += fmt::format("- “{}” (record {}{})\n", escape(sentence.text),
                        escape(corpus.ids[sentence.sources[0].field.record]),
                        others == 0 ? "" : fmt::format(", and {} similar", with_commas(others)));
  }
  return list;
}

/// Any prose, a word on what was lost of it, and the summarizer's sentences.
std::string render_summary(const Summary& summary, const std::optional<Writing>& writing, const Corpus& corpus) {
  const bool is_written = is_prose(summary);
  std::string page = is_written ? "*Written:*" : "";
  for (const Sentence& sentence : summary) {
    if (is_written) page += fmt::format(" {} ({})", escape(sentence.text), escape(cited_records(sentence, corpus)));
  }
  if (is_written) page += "\n\n";
  if (const std::string remark = describe(writing); !remark.empty()) page += fmt::format("*{}*\n\n", escape(remark));
  return page + list_quotes(selection_of(summary, writing), corpus);
}

std::string marked_name(const Theme& theme) {
  return escape(theme.name) + (has_written_name(theme) ? " (written name)" : "") + (theme.is_weak ? " (weak)" : "");
}

std::string table_row(const std::string& label, std::size_t records, const Counts& counts) {
  return fmt::format("| {} | {} | {} |\n", label, with_commas(records), escape(percentage(records, counts.base())));
}

std::string table_of(std::string_view title, std::span<const Theme* const> themes, const Counts& counts) {
  std::string table = fmt::format("| {} | Records | Share |\n|---|---:|---:|\n", title);
  for (const Theme* theme : themes) table += table_row(marked_name(*theme), theme->size, counts);
  return table;
}

std::string render_theme(const Theme& theme, const Analysis& analysis, const Counts& counts) {
  std::string page = fmt::format("\n### {}\n\n{}, {}.", marked_name(theme), counted(theme.size, "record"),
                                 escape(percentage(theme.size, counts.base())));
  for (const std::string& keyword : theme.keywords)
    page += (&keyword == theme.keywords.data() ? " Keywords: " : ", ") + escape(keyword);
  page += "\n\n" + render_summary(theme.summary, theme.writing, *analysis.corpus);
  const std::vector<const Theme*> parts = children_of(theme, analysis);
  return parts.empty() ? page : page + "\n" + table_of("Subtheme", parts, counts);
}

}  // namespace

std::string render_markdown(const Analysis& analysis) {
  const Corpus& corpus = *analysis.corpus;
  const Counts counts = count_records(analysis);
  std::string page = fmt::format("# Themes: {}\n\n", escape(corpus.heading(corpus.text_columns[0])));
  page += fmt::format("Of {}, {} placed in {}, {} unplaced and {}. Shares are of the {} not set aside.\n\n",
                      counted(counts.total, "record"), with_commas(counts.placed), describe_levels(analysis),
                      with_commas(counts.unplaced), describe_set_aside(counts), with_commas(counts.base()));
  if (has_prose(analysis)) page += escape(written_notice(analysis.method)) + "\n\n";
  if (analysis.sampling) page += fmt::format("{}\n\n", kReconstructedNotice);
  if (!analysis.has_clear_themes) page += fmt::format("{}\n\n", kNoThemesNotice);
  page += "## Summary\n\n" + render_summary(analysis.summary, analysis.writing, corpus);
  if (analysis.themes.empty()) return page;
  std::vector<const Theme*> top = all_levels(analysis);
  std::erase_if(top, [](const Theme* theme) { return !theme->parent.empty(); });
  page += analysis.areas.empty() ? "\n## Themes\n\n" + table_of("Theme", top, counts)
                                 : "\n## Areas\n\n" + table_of("Area", top, counts);
  if (counts.unplaced > 0) page += table_row("*Unplaced*", counts.unplaced, counts);
  if (std::ranges::any_of(all_levels(analysis), &Theme::is_weak)) page += fmt::format("\n{}\n", kWeakNotice);
  for (const Theme* entry : top) {
    const std::vector<const Theme*> themes =
        entry->level == Level::area ? children_of(*entry, analysis) : std::vector{entry};
    if (entry->level == Level::area)
      page += fmt::format("\n## {}\n\n{}", marked_name(*entry), table_of("Theme", themes, counts));
    for (const Theme* theme : themes) page += render_theme(*theme, analysis, counts);
  }
  return page;
}

}  // namespace conspect
