#include "overview.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/report.h"
#include "text/unicode.h"

namespace conspect::cli {

namespace {

constexpr std::size_t kMostThemes = 25;
constexpr std::size_t kBarCells = 12;
constexpr std::size_t kWidestName = 34;
constexpr std::size_t kNarrowestQuote = 16;
// The share, the bar, and the spaces around them.
constexpr std::size_t kMargin = 5 + 2 + kBarCells + 2;

std::string padded(const std::string& text, std::size_t width) {
  return text + std::string(width - std::min(width, display_width(text)), ' ');
}

std::string bar(std::size_t size, std::size_t largest) {
  constexpr std::array kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const std::size_t eighths = std::max<std::size_t>(1, (8 * kBarCells * size + largest / 2) / largest);
  std::string cells;
  for (std::size_t cell = 0; cell < eighths / 8; ++cell) cells += "█";
  return padded(cells + kEighths[eighths % 8], kBarCells);
}

}  // namespace

std::string render_overview(const Analysis& analysis, std::size_t width) {
  const Corpus& corpus = *analysis.corpus;
  const Counts counts = count_records(analysis);
  std::string page = fmt::format("Read {} from {}, column \"{}\"{}\n\n", counted(counts.total, "record"),
                                 printable(corpus.name), shorten(printable(corpus.heading(corpus.text_columns[0])), 80),
                                 counts.set_aside == 0 ? "" : fmt::format(" ({})", describe_set_aside(counts)));
  const auto shown =
      std::span(analysis.themes).first(analysis.themes.size() > kMostThemes + 1 ? kMostThemes : analysis.themes.size());
  const std::size_t room = std::max(width, kMargin + kNarrowestQuote) - kMargin;
  std::size_t name_width = 0;
  for (const Theme& theme : shown)
    name_width = std::max(name_width, std::min({display_width(theme.name), kWidestName, room}));

  std::size_t rest = counts.placed;
  for (const Theme& theme : shown) {
    std::string label = shorten(printable(theme.name), name_width);
    if (!theme.summary.empty() && room >= name_width + 4 + kNarrowestQuote) {
      label = fmt::format("{}  \"{}\"", padded(label, name_width),
                          shorten(printable(theme.summary[0].text), room - name_width - 4));
    }
    page +=
        fmt::format("{:>5}  {}  {}\n", percentage(theme.size, counts.base()), bar(theme.size, shown[0].size), label);
    rest -= theme.size;
  }
  const auto add_line = [&](std::size_t records, const std::string& label) {
    if (records > 0)
      page += fmt::format("{:>5}  {:{}}  {}\n", percentage(records, counts.base()), "", kBarCells, label);
  };
  add_line(rest, fmt::format("{} smaller themes", analysis.themes.size() - shown.size()));
  add_line(counts.unplaced, "unplaced");
  return page;
}

std::string render_summaries(std::span<const GroupSummary> summaries, const Corpus& corpus) {
  std::string page;
  for (const GroupSummary& group : summaries) {
    const std::string title = !corpus.group_column ? corpus.name : group.group.empty() ? "(blank)" : group.group;
    page += fmt::format("{}{}: {}{}\n", page.empty() ? "" : "\n", printable(title), counted(group.records, "text"),
                        group.set_aside == 0 ? "" : fmt::format(", and {} set aside", with_commas(group.set_aside)));
    for (const Sentence& sentence : group.summary) {
      const std::size_t others = sentence.similar.size() - 1;
      page += fmt::format("  \"{}\"  [record {}{}]\n", printable(sentence.text),
                          printable(corpus.ids[sentence.sources[0].field.record]),
                          others == 0 ? "" : fmt::format(", and {} similar", with_commas(others)));
    }
    if (group.summary.empty() && group.records > 0) page += "  No sentence is short enough; raise --words.\n";
  }
  return page;
}

}  // namespace conspect::cli
