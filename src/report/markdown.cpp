#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/labels.h"
#include "base/indices.h"
#include "report/findings.h"
#include "report/masked_study.h"
#include "report/reconstructed.h"
#include "report/report.h"
#include "report/shares.h"
#include "report/writing.h"
#include "text/display.h"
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
    list += fmt::format("- “{}” ({})\n", escape(sentence.text), escape(cite_quote(sentence, corpus)));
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

/// One question's part of the page.
class Chapter {
 public:
  Chapter(const Study& study, const Analysis& analysis)
      : analysis_(analysis), corpus_(*analysis.corpus), shares_(analysis), findings_(study, analysis) {}

  std::string render() const {
    std::string page = fmt::format("# Themes: {}\n\n", escape(analysis_.question.name));
    page += fmt::format("{} {}\n\n", describe_records(analysis_), shares_.explain());
    if (!corpus_.conditions.empty())
      page += fmt::format("Only records where {}.\n\n", escape(fmt::format("{}", fmt::join(corpus_.conditions, "; "))));
    if (count_records(analysis_).base() == 0) return page;
    if (!analysis_.method.ignored.empty()) page += escape(describe_ignored(analysis_.method)) + "\n\n";
    if (has_prose(analysis_)) page += escape(written_notice(analysis_.method)) + "\n\n";
    if (analysis_.sampling) page += fmt::format("{}\n\n", kReconstructedNotice);
    if (!analysis_.has_clear_themes) page += fmt::format("{}\n\n", kNoThemesNotice);
    page += render_news() + "## Summary\n\n" + render_summary(analysis_.summary, analysis_.writing, corpus_);
    if (analysis_.themes.empty()) return page + render_alerts();
    page += analysis_.areas.empty() ? "\n## Themes\n\n" + table_of("Theme", shares_.ranked())
                                    : "\n## Areas\n\n" + table_of("Area", shares_.ranked());
    if (shares_.none().raw > 0) page += table_row("*Unplaced, and mention no theme*", shares_.none());
    if (std::ranges::any_of(all_levels(analysis_), &Theme::is_weak)) page += fmt::format("\n{}\n", kWeakNotice);
    page += render_alerts() + render_trends();
    for (const Comparison& comparison : findings_.comparisons()) page += render_comparison(comparison);
    if (analysis_.areas.empty()) page += "\n## Each theme\n";
    for (const Theme* entry : shares_.ranked()) {
      const std::vector<const Theme*> themes = entry->level == Level::area ? shares_.ranked(entry) : std::vector{entry};
      if (entry->level == Level::area)
        page += fmt::format("\n## {}\n\n{}", marked_name(*entry), table_of("Theme", themes));
      for (const Theme* theme : themes) page += render_theme(*theme);
    }
    return page;
  }

 private:
  std::string marked_name(const Theme& theme) const {
    std::string name = escape(theme.name);
    for (const std::string_view remark : remarks_on(theme, shares_.of(theme))) name += fmt::format(" ({})", remark);
    return name;
  }

  std::string table_row(const std::string& label, const Count& count) const {
    return fmt::format("| {} | {} | {} |\n", label, shares_.count(count), escape(shares_.percent(count)));
  }

  std::string table_of(std::string_view title, std::span<const Theme* const> themes) const {
    std::string table = fmt::format("| {} | Mentioned by | {} |\n|---|---:|---:|\n", title,
                                    shares_.is_weighted() ? "Weighted share" : "Share");
    for (const Theme* theme : themes) table += table_row(marked_name(*theme), shares_.of(*theme).mention);
    return table;
  }

  std::string render_theme(const Theme& theme) const {
    const Reach& reach = shares_.of(theme);
    std::string page =
        fmt::format("\n### {}\n\nMentioned by {} of {} {}s, {}.", marked_name(theme), shares_.count(reach.mention),
                    shares_.count(shares_.base()), shares_.noun(), escape(shares_.percent(reach.mention)));
    if (reach.unclear < reach.mention.raw) page += fmt::format(" Tone: {}.", describe_tones(reach));
    for (const std::string& keyword : theme.keywords)
      page += (&keyword == theme.keywords.data() ? " Keywords: " : ", ") + escape(keyword);
    page += "\n\n" + render_summary(theme.summary, theme.writing, corpus_);
    if (theme.positive) page += "\nPositive:\n\n" + list_quotes({*theme.positive}, corpus_);
    if (theme.negative) page += "\nNegative:\n\n" + list_quotes({*theme.negative}, corpus_);
    const std::vector<const Theme*> parts = shares_.ranked(&theme);
    return parts.empty() ? page : page + "\n" + table_of("Subtheme", parts);
  }

  std::string render_news() const {
    if (!analysis_.news) return "";
    const News& news = *analysis_.news;
    std::string page = fmt::format("## What is new\n\nThe latest batch, {}, brought {}.", escape(news.batch),
                                   counted(corpus_.size() - news.first_record, "record"));
    page += news.summary.empty()
                ? " No new subject stands out, though shares may have moved.\n\n"
                : " What they say that earlier ones did not:\n\n" + list_quotes(news.summary, corpus_) + "\n";
    std::vector<const Theme*> themes = all_levels(analysis_);
    std::erase_if(themes, [](const Theme* theme) { return !theme->is_new || theme->level != Level::theme; });
    return themes.empty() ? page : page + table_of("New theme", themes) + "\n";
  }

  std::string render_alerts() const {
    if (analysis_.alerts.empty()) return "";
    std::string page = fmt::format("\n## Rare but serious\n\n{}\n\n", kAlertsNotice);
    for (const Alert& alert : analysis_.alerts) {
      page += fmt::format("- *{}:* “{}” (record {})\n", escape(alert.concern), escape(corpus_.text(alert.source)),
                          escape(corpus_.ids[alert.source.field.record]));
    }
    return page;
  }

  std::string render_trends() const {
    const std::optional<Timeline>& timeline = findings_.timeline();
    if (!timeline) return "";
    std::string page = fmt::format("\n## Over time\n\n{}\n\n", escape(findings_.describe(timeline->periods)));
    for (const Trend& trend : timeline->trends) {
      page += fmt::format("- **{}**, {}. {}\n", escape(analysis_.themes[trend.theme].name), name_of(trend),
                          escape(findings_.describe(trend)));
    }
    return timeline->trends.empty() ? fmt::format("{}{}\n", page, kNoTrendNotice) : page;
  }

  std::string render_comparison(const Comparison& comparison) const {
    return fmt::format("\n## By {}\n\n{}\n\n{}", escape(findings_.heading(comparison)),
                       escape(findings_.describe(comparison)),
                       comparison.groups.is_score ? render_means(comparison) : render_differences(comparison));
  }

  std::string render_means(const Comparison& comparison) const {
    const auto row = [](const std::string& name, const MeanScore& score) {
      return fmt::format("| {} | {} | {} | {} |\n", name, with_commas(score.respondents), Findings::describe(score),
                         !score.differs() ? ""
                                          : fmt::format("pulls it {} by {:.2g}", score.pull < 0 ? "down" : "up",
                                                        std::abs(score.pull)));
    };
    std::string table =
        "| Theme | Mentioned by | Mean (95% interval) | Effect on the mean of all |\n|---|---:|---:|---|\n" +
        row("*All*", comparison.overall);
    std::vector<std::uint32_t> themes = indices(comparison.means.size());
    std::ranges::stable_sort(themes, {}, [&](std::uint32_t theme) { return comparison.means[theme].pull; });
    for (const std::uint32_t theme : themes)
      table += row(escape(analysis_.themes[theme].name), comparison.means[theme]);
    return table;
  }

  /// The surest few of each value; result.json has them all.
  std::string render_differences(const Comparison& comparison) const {
    constexpr std::size_t kMostListed = 5;
    if (comparison.differences.empty()) return fmt::format("{}\n", kNoDifferenceNotice);
    std::string table = "| Value | Has | Theme | Share there | Share of all |\n|---|---|---|---:|---:|\n";
    for (std::size_t group = 0; group < comparison.groups.labels.size(); ++group) {
      const std::string label = escape(comparison.groups.labels[group]);
      std::size_t count = 0;
      for (const Difference& difference : comparison.differences) {
        if (difference.group != group || ++count > kMostListed) continue;
        const Theme& theme = analysis_.themes[difference.theme];
        table += fmt::format("| {} | {} | {} | {} | {} |\n", label, difference.is_more ? "more" : "less",
                             escape(theme.name), escape(findings_.figure(comparison.table.at(difference.theme, group))),
                             escape(findings_.figure({shares_.of(theme).mention, shares_.base()})));
      }
      if (count > kMostListed)
        table += fmt::format("| {} | | *and {} in the report* | | |\n", label, counted(count - kMostListed, "other"));
    }
    return table;
  }

  const Analysis& analysis_;
  const Corpus& corpus_;
  Shares shares_;
  Findings findings_;
};

}  // namespace

std::string render_markdown(const Study& study) {
  if (study.output.redact) return fmt::format("{}\n{}\n", render_markdown(masked(study)), kMaskingNotice);
  std::string page;
  for (const Analysis& analysis : study.questions)
    page += (page.empty() ? "" : "\n") + Chapter(study, analysis).render();
  return page;
}

}  // namespace conspect
