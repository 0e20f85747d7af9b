#include "overview.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "analysis/labels.h"
#include "analysis/themes.h"
#include "base/corpus.h"
#include "report/findings.h"
#include "report/masked_study.h"
#include "report/reconstructed.h"
#include "report/report.h"
#include "report/shares.h"
#include "report/writing.h"
#include "text/display.h"

namespace conspect::cli {

namespace {

constexpr std::size_t kBarCells = 12;
constexpr std::size_t kWidestName = 34;
constexpr std::size_t kNarrowestQuote = 16;
constexpr std::size_t kMostLosses = 3;
constexpr std::size_t kAlertsShown = 3;
constexpr std::size_t kFindingsShown = 3;
// The share, the bar, and the spaces around them and the count.
constexpr std::size_t kMargin = 5 + 2 + 2 + kBarCells + 2;

std::string padded(const std::string& text, std::size_t width) {
  return text + std::string(width - std::min(width, display_width(text)), ' ');
}

std::string bar(double size, double largest) {
  constexpr std::array kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const std::size_t eighths = size == 0 ? 0 : std::max(1L, std::lround(8 * kBarCells * size / largest));
  std::string cells;
  for (std::size_t cell = 0; cell < eighths / 8; ++cell) cells += "█";
  return padded(cells + kEighths[eighths % 8], kBarCells);
}

/// At most `width` wide, with a star if it is written, and a word if the theme is new or weak.
std::string marked_name(const Theme& theme, std::size_t width) {
  const std::string marks = std::string(has_written_name(theme) ? "*" : "") + (theme.is_new ? " (new)" : "") +
                            (theme.is_weak ? " (weak)" : "");
  return shorten(printable(theme.name), width - std::min(width - 1, marks.size())) + marks;
}

/// At most `width` wide: the words give way before the label and the citation do. Empty if none would be left.
std::string labelled_lead(Sentence sentence, const Corpus& corpus, std::size_t width) {
  const bool is_written = sentence.kind == SentenceKind::written;
  const std::string_view label = is_written ? "Written: " : "Reconstructed: ";
  if (!is_written) sentence.sources.resize(1);
  const std::string cited = shorten((is_written ? "" : "near ") + printable(cited_records(sentence, corpus)),
                                    std::max(width / 3, kNarrowestQuote));
  const std::size_t taken = label.size() + display_width(cited) + 3;
  if (width < taken + kNarrowestQuote / 2) return "";
  return fmt::format("{}{} [{}]", label, shorten(printable(sentence.text), width - taken), cited);
}

std::string notes_on_prose(const Analysis& analysis) {
  if (analysis.method.llm.empty()) return "";
  std::string notes = has_prose(analysis) ? fmt::format("\n{}\n", printable(written_notice(analysis.method))) : "\n";
  if (std::ranges::any_of(analysis.themes, has_written_name)) notes += "A name with a * is written too.\n";
  std::map<std::string, std::vector<std::string>> names_by_loss;
  const auto add = [&](const std::string& name, const std::optional<Writing>& writing) {
    if (writing && !writing->lost.empty()) names_by_loss[describe(writing)].push_back(printable(name));
  };
  add("The overview", analysis.writing);
  for (const Theme& theme : analysis.themes) add(theme.name, theme.writing);
  for (const auto& [loss, names] : names_by_loss) {
    const std::size_t named = names.size() > kMostLosses + 1 ? kMostLosses : names.size();
    for (const std::string& name : std::span(names).first(named)) notes += fmt::format("{}: {}\n", name, loss);
    if (named < names.size()) notes += fmt::format("{} more themes: {}\n", names.size() - named, loss);
  }
  return notes;
}

/// What stands beside a name, at most `width` wide: an area's themes, or else the first of its summary.
std::string lead_of(const Theme& theme, const Analysis& analysis, std::size_t width) {
  if (width < kNarrowestQuote + 2) return "";
  if (const std::vector<const Theme*> children = children_of(theme, analysis);
      theme.level == Level::area && children.size() > 1) {
    std::string names;
    for (const Theme* child : children) names += (names.empty() ? "" : ", ") + marked_name(*child, SIZE_MAX);
    return shorten(fmt::format("{} themes: {}", children.size(), names), width);
  }
  if (theme.summary.empty()) return "";
  if (theme.summary[0].kind != SentenceKind::quote) return labelled_lead(theme.summary[0], *analysis.corpus, width);
  return fmt::format("\"{}\"", shorten(printable(theme.summary[0].text), width - 2));
}

std::string list_themes(const Analysis& analysis, std::size_t width) {
  const Shares shares(analysis);
  const std::vector<const Theme*> shown = shares.ranked();
  std::size_t count_width = shares.count(shares.none()).size();
  for (const Theme* theme : shown) count_width = std::max(count_width, shares.count(shares.of(*theme).mention).size());
  const std::size_t margin = kMargin + count_width;
  const std::size_t room = std::max(width, margin + kNarrowestQuote) - margin;
  std::size_t name_width = 0;
  for (const Theme* theme : shown)
    name_width = std::max(
        name_width, std::min({display_width(marked_name(*theme, SIZE_MAX)), std::max(kWidestName, room / 3), room}));

  std::string page;
  const auto add_row = [&](const Count& count, const std::string& cells, const std::string& label) {
    page +=
        fmt::format("{:>5}  {:>{}}  {}  {}\n", shares.percent(count), shares.count(count), count_width, cells, label);
  };
  for (const Theme* theme : shown) {
    std::string label = marked_name(*theme, name_width);
    const std::string lead = lead_of(*theme, analysis, room - std::min(room, name_width + 2));
    if (!lead.empty()) label = fmt::format("{}  {}", padded(label, name_width), lead);
    const Count& count = shares.of(*theme).mention;
    add_row(count, bar(count.weighted, shares.of(*shown[0]).mention.weighted), label);
  }
  if (shares.none().raw > 0) add_row(shares.none(), bar(0, 1), "unplaced");
  page += fmt::format("\n{}\n", shares.explain());
  return page.find("(weak)") == std::string::npos ? page : fmt::format("{}{}\n", page, kWeakNotice);
}

std::string list_alerts(const Analysis& analysis, std::size_t width) {
  if (analysis.alerts.empty()) return "";
  std::string page = fmt::format("\nRare but serious: {} to read in the report. The list is not complete.\n",
                                 counted(analysis.alerts.size(), "text"));
  for (const Alert& alert : std::span(analysis.alerts).first(std::min(analysis.alerts.size(), kAlertsShown))) {
    const std::string start = shorten(
        printable(fmt::format("{}, record {}:", alert.concern, analysis.corpus->ids[alert.source.field.record])),
        width / 2);
    page += fmt::format("  {} \"{}\"\n", start,
                        shorten(printable(analysis.corpus->text(alert.source)),
                                std::max(width, 4 * kNarrowestQuote) - 5 - display_width(start)));
  }
  return page;
}

/// The surest trends, and for each compared column how it was read and what stands out most.
std::string list_findings(const Study& study, const Analysis& analysis, std::size_t width) {
  const Findings findings(study, analysis);
  std::string page;
  const auto add_line = [&](std::string_view indent, const std::string& line) {
    page += fmt::format("{}{}\n", indent, shorten(printable(line), std::max(width, 4 * kNarrowestQuote) - 2));
  };
  const auto first = [](const auto& all) { return std::span(all).first(std::min(all.size(), kFindingsShown)); };
  if (const std::optional<Timeline>& timeline = findings.timeline()) {
    add_line("\n", fmt::format("Over time, by {}: {}", timeline->periods.unit,
                               timeline->trends.empty() ? "no clear change."
                                                        : counted(timeline->trends.size(), "change") + "."));
    for (const Trend& trend : first(timeline->trends))
      add_line("  ",
               fmt::format("{}, {}. {}", analysis.themes[trend.theme].name, name_of(trend), findings.describe(trend)));
  }
  for (const Comparison& comparison : findings.comparisons()) {
    const std::string& heading = findings.heading(comparison);
    add_line("\n",
             fmt::format("By {}{} {}", heading, heading.ends_with('?') ? "" : ".", findings.describe(comparison)));
    const std::vector<std::uint32_t> pulling = comparison.pulling(/*down=*/true);
    for (const std::uint32_t theme : first(pulling)) {
      add_line("  ", fmt::format("{} pulls it down: a mean of {}, against {:.2f} for all.", analysis.themes[theme].name,
                                 Findings::describe(comparison.means[theme]), comparison.overall.mean.value_or(0)));
    }
    for (const Difference& difference : first(comparison.differences)) {
      add_line("  ", fmt::format("{} has {} of {}: {}.", comparison.groups.labels[difference.group],
                                 difference.is_more ? "more" : "less", analysis.themes[difference.theme].name,
                                 findings.figure(comparison.table.at(difference.theme, difference.group))));
    }
  }
  return page;
}

std::string render_question(const Study& study, const Analysis& analysis, std::size_t width) {
  const Corpus& corpus = *analysis.corpus;
  const Counts counts = count_records(analysis);
  std::string page =
      fmt::format("Read {} from {}, {} \"{}\"{}\n\n", counted(counts.total, "record"), printable(corpus.name),
                  corpus.question_column ? "question" : "column", shorten(printable(analysis.question.name), 80),
                  counts.set_aside == 0 ? "" : fmt::format(" ({})", describe_set_aside(counts)));
  if (counts.base() == 0) return page;
  if (!analysis.has_clear_themes)
    page += fmt::format("{}\n\n{}\n", kNoThemesNotice, list_sentences(analysis.summary, corpus));
  page += list_themes(analysis, width) + list_findings(study, analysis, width) + list_alerts(analysis, width);
  if (analysis.sampling) page += fmt::format("\n{}\n", kReconstructedNotice);
  return page + notes_on_prose(analysis);
}

}  // namespace

std::string list_sentences(const Summary& summary, const Corpus& corpus) {
  std::string page;
  for (const Sentence& sentence : summary) {
    if (sentence.kind == SentenceKind::written) {
      page +=
          fmt::format("  Written: {}  [{}]\n", printable(sentence.text), printable(cited_records(sentence, corpus)));
      continue;
    }
    if (sentence.kind == SentenceKind::reconstructed) {
      page += fmt::format("  {}: {}  [nearest: {}]\n", kReconstructedLabel, printable(sentence.text),
                          printable(cited_records(sentence, corpus)));
      continue;
    }
    page += fmt::format("  \"{}\"  [{}]\n", printable(sentence.text), printable(cite_quote(sentence, corpus)));
  }
  return page;
}

std::string render_overview(const Study& study, std::size_t width) {
  if (study.output.redact) return render_overview(masked(study), width);
  std::string page;
  for (const Analysis& analysis : study.questions)
    page += (page.empty() ? "" : "\n") + render_question(study, analysis, width);
  return page;
}

std::string render_summaries(std::span<const GroupSummary> summaries, const Corpus& corpus) {
  std::string page;
  for (const GroupSummary& group : summaries) {
    std::string title = !corpus.group_column ? corpus.name : group.group.empty() ? "(blank)" : group.group;
    if (!group.question.empty())
      title = corpus.group_column ? fmt::format("{}, {}", group.question, title) : group.question;
    page += fmt::format("{}{}: {}{}\n", page.empty() ? "" : "\n", printable(title), counted(group.records, "text"),
                        group.set_aside == 0 ? "" : fmt::format(", and {} set aside", with_commas(group.set_aside)));
    page += list_sentences(group.summary, corpus);
    if (const std::string remark = describe(group.writing); !remark.empty()) page += fmt::format("  {}\n", remark);
    if (group.summary.empty() && group.records > 0) page += "  No sentence is short enough; raise --words.\n";
  }
  return page;
}

}  // namespace conspect::cli
