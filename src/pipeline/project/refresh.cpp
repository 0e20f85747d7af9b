#include "pipeline/project/refresh.h"

#include <algorithm>

#include "analysis/tally.h"
#include "analysis/themes.h"
#include "base/corpus.h"
#include "base/indices.h"
#include "pipeline/mentions/coding.h"
#include "pipeline/question/description.h"
#include "pipeline/question/nesting.h"
#include "pipeline/question/side_themes.h"
#include "pipeline/question/summarizers.h"
#include "report/writing.h"
#include "summary/summaries.h"
#include "themes/names.h"

namespace conspect {

namespace {

std::vector<bool> find_mentioned(const Analysis& analysis) {
  std::vector<bool> is_mentioned(analysis.themes.size());
  for (const Mention& mention : analysis.mentions) {
    if (mention.theme) is_mentioned[*mention.theme] = true;
  }
  return is_mentioned;
}

void drop_empty(Workbench& bench, const Touched& touched) {
  Analysis& analysis = bench.analysis;
  bench.fitted.last_area = highest_number(analysis.areas, bench.fitted.last_area);
  bench.fitted.last_subtheme = highest_number(analysis.subthemes, bench.fitted.last_subtheme);
  count_sizes(analysis);
  const std::vector<bool> is_mentioned = find_mentioned(analysis);
  std::vector<std::uint32_t> kept = indices(analysis.themes.size());
  std::erase_if(kept, [&](std::uint32_t index) {
    return analysis.themes[index].size == 0 && !is_mentioned[index] && !analysis.themes[index].is_given;
  });
  std::ranges::stable_sort(kept, std::greater(), [&](std::uint32_t index) { return analysis.themes[index].size; });
  keep_themes(kept, analysis);
  std::erase_if(analysis.areas, [&](const Theme& area) { return children_of(area, analysis).empty(); });
  kept = indices(analysis.subthemes.size());
  std::erase_if(kept, [&](std::uint32_t index) {
    const Theme& part = analysis.subthemes[index];
    return part.size == 0 || touched.redrawn.contains(part.parent) || !find_id(analysis.themes, part.parent);
  });
  keep_subthemes(kept, analysis);
  bench.fitted.subtheme_rules = select_rows(bench.fitted.subtheme_rules, kept);
}

void name_again(Workbench& bench, const Touched& touched, std::span<const std::vector<Member>> members) {
  std::vector<Theme*> themes;
  std::vector<std::vector<Member>> groups;
  NameOptions options;
  for (std::size_t index = 0; index < members.size(); ++index) {
    Theme& theme = bench.analysis.themes[index];
    if (!theme.name.empty()) options.reserved.push_back(theme.name);
    std::vector<Member> own = members[index];
    std::erase_if(own, [&](const Member& member) { return member.text >= bench.texts().ordinary(); });
    if (own.empty()) continue;
    themes.push_back(&theme);
    groups.push_back(std::move(own));
  }
  // All are named, as a name must tell a theme from the others.
  const Material& material = bench.material();
  std::vector<Label> labels =
      name_groups(material.texts, groups, material.encoders, *material.vectors, options, bench.monitor);
  for (std::size_t index = 0; index < themes.size(); ++index) {
    if (!touched.redrawn.contains(themes[index]->id)) continue;
    if (themes[index]->name.empty()) themes[index]->name = std::move(labels[index].name);
    themes[index]->keywords = std::move(labels[index].keywords);
  }
  for (Theme& theme : bench.analysis.themes) {
    if (theme.name.empty()) theme.name = theme.id;
  }
}

void divide_again(Workbench& bench, const Touched& touched, std::span<const std::vector<Member>> members) {
  Analysis& analysis = bench.analysis;
  Analysis scratch{.placements = analysis.placements};
  std::vector<std::vector<Member>> groups;
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (!touched.redrawn.contains(analysis.themes[index].id) || members[index].empty()) continue;
    scratch.themes.push_back(analysis.themes[index]);
    groups.push_back(members[index]);
  }
  const Options options{.summary = {.words = bench.settings.words}, .seed = analysis.method.seed};
  const Matrix rules = add_subthemes({bench.material(), bench.vectors().vectors, groups, {}}, {}, options, scratch);
  const std::size_t first = analysis.subthemes.size();
  if (first == 0) bench.fitted.subtheme_rules = Matrix(0, rules.columns());
  for (std::size_t index = 0; index < scratch.subthemes.size(); ++index) {
    scratch.subthemes[index].id =
        theme_id(analysis, Level::subtheme, highest_number(analysis.subthemes, bench.fitted.last_subtheme) + 1);
    analysis.subthemes.push_back(std::move(scratch.subthemes[index]));
    bench.fitted.subtheme_rules.add_row(rules.row(index));
  }
  for (std::size_t record = 0; record < analysis.placements.size(); ++record) {
    Placement& placement = analysis.placements[record];
    const auto part = scratch.placements[record].subtheme;
    const bool is_own = placement.status == Status::placed && part &&
                        analysis.subthemes[first + *part].parent == analysis.themes[placement.theme].id;
    if (is_own) placement.subtheme = first + *part;
  }
  for (Mention& mention : analysis.mentions) {
    const Placement& placement = analysis.placements[mention.source.field.record];
    if (!mention.subtheme && placement.status == Status::placed && mention.theme == placement.theme)
      mention.subtheme = placement.subtheme;
  }
}

/// Whether a summary cites what is hidden or set aside.
class Vetting {
 public:
  explicit Vetting(const Workbench& bench) : bench_(bench), texts_(bench.hidden_texts()) {
    for (const Source& source : bench.hidden()) words_.insert(bench.analysis.corpus->text(source));
  }

  bool forbids(const Source& source) const {
    const auto text = bench_.texts().text_of(source.field.record);
    return (text && texts_.contains(*text)) || words_.contains(bench_.analysis.corpus->text(source)) ||
           bench_.analysis.placements[source.field.record].status > Status::unplaced;
  }
  bool forbids(const Sentence& sentence) const {
    return std::ranges::any_of(sentence.sources, [&](const Source& source) { return forbids(source); });
  }
  bool forbids(const Summary& summary, const std::optional<Writing>& writing = {}) const {
    return std::ranges::any_of(summary, [&](const Sentence& sentence) { return forbids(sentence); }) ||
           (writing && forbids(writing->selection));
  }

 private:
  const Workbench& bench_;
  std::set<std::uint32_t> texts_;
  std::set<std::string_view> words_;
};

bool is_quoted(const Summary& summary) {
  return summary.empty() || summary[0].kind == SentenceKind::quote;
}

/// Returns the ids of those that got a new summary.
std::set<std::string> summarize_again(Workbench& bench, const Touched& touched, const Vetting& vetting, Level level) {
  std::vector<Theme>& all = level == Level::theme ? bench.analysis.themes : bench.analysis.subthemes;
  std::vector<std::vector<Member>> members = bench.members(level);
  std::vector<Theme*> themes;
  std::vector<std::vector<Member>> groups;
  for (Theme& theme : all) {
    const bool is_stale = touched.changed.contains(theme.id) || touched.redrawn.contains(theme.id) ||
                          vetting.forbids(theme.summary, theme.writing);
    if (!is_stale && !(touched.grown.contains(theme.id) && is_quoted(theme.summary))) continue;
    if (!is_quoted(theme.summary))
      note(bench.monitor, theme.id + " has changed, so quotes take the place of its summary");
    themes.push_back(&theme);
    groups.push_back(std::move(members[&theme - all.data()]));
  }
  const std::size_t words = level == Level::theme
                                ? words_or(bench.settings.words, kThemeSummaryWords)
                                : std::min(words_or(bench.settings.words, kSubthemeWords), kSubthemeWords);
  std::vector<Digest> digests = quote_groups(bench, groups, words);
  std::set<std::string> ids;
  for (std::size_t index = 0; index < themes.size(); ++index) {
    Theme& theme = *themes[index];
    theme.summary = std::move(digests[index].summary);
    if (level == Level::theme && (theme.size == 0 || bench.fitted.side_themes.contains(theme.id)))
      theme.summary = quote_mentions(bench.material(), bench.analysis, &theme - all.data(), words,
                                     [&](const Source& source) { return vetting.forbids(source); });
    if (theme.id == bench.fitted.theme_of_nothing) quote_once(groups[index], theme.summary);
    if (level == Level::theme) theme.rankings = std::move(digests[index].rankings);
    theme.sampling.reset();
    theme.writing = has_written_name(theme) ? theme.writing : std::nullopt;
    if (theme.writing)
      theme.writing = Writing{.lost = "the theme has changed since", .phrase_name = theme.writing->phrase_name};
    ids.insert(theme.id);
  }
  return ids;
}

Digest digest_of(const Theme& theme, const Material& material) {
  Digest digest{.summary = selection_of(theme.summary, theme.writing),
                .size = std::max<std::size_t>(theme.size, 1),
                .rankings = theme.rankings,
                .is_catch_all = is_catch_all(theme)};
  std::vector<std::string_view> texts;
  for (const Sentence& sentence : digest.summary) {
    const Language& language = material.texts.languages().of(sentence.text);
    digest.stances.push_back(read_stance(sentence.text, split_words(sentence.text, language), language));
    texts.push_back(sentence.text);
  }
  digest.vectors = encode_units(*material.encoders.quick, texts, material.monitor);
  return digest;
}

/// An area's summary, and the whole's, are drawn from the themes'.
void summarize_above(Workbench& bench, const std::set<std::string>& renewed, const Vetting& vetting) {
  Analysis& analysis = bench.analysis;
  const auto draw = [&](const std::vector<const Theme*>& themes, std::size_t words) {
    std::vector<Digest> digests;
    digests.reserve(themes.size());
    for (const Theme* theme : themes) digests.push_back(digest_of(*theme, bench.material()));
    return summarize_whole(digests, bench.material().encoders, words_or(bench.settings.words, words));
  };
  std::vector<const Theme*> all;
  for (const Theme& theme : analysis.themes) all.push_back(&theme);
  for (Theme& area : analysis.areas) {
    const std::vector<const Theme*> themes = children_of(area, analysis);
    if (area.name.empty()) area.name = themes[0]->name;
    const bool is_stale = renewed.contains(area.id) || vetting.forbids(area.summary) ||
                          std::ranges::any_of(themes, [&](const Theme* theme) { return renewed.contains(theme->id); });
    if (is_stale) area.summary = draw(themes, kThemeSummaryWords);
  }
  if (!is_quoted(analysis.summary) && !vetting.forbids(analysis.summary, analysis.writing)) return;
  analysis.writing.reset();
  analysis.sampling.reset();
  if (analysis.has_clear_themes && !all.empty()) {
    analysis.summary = draw(all, kWholeSummaryWords);
    return;
  }
  std::vector<std::uint32_t> records = indices(analysis.placements.size());
  std::erase_if(records, [&](std::uint32_t record) { return analysis.placements[record].status > Status::unplaced; });
  analysis.summary =
      quote_groups(bench, {members_of(bench.texts(), records)}, words_or(bench.settings.words, kWholeSummaryWords))[0]
          .summary;
}

void quote_sides_again(Workbench& bench, const std::set<std::string>& renewed, const Vetting& vetting) {
  Analysis& analysis = bench.analysis;
  const std::vector<const Theme*> all = all_levels(analysis);
  const std::vector<Coding> codings = code_records(analysis);
  const auto is_outdated = [&](const std::optional<Sentence>& side, std::uint32_t theme) {
    const auto key = [](const Coding& coding) { return std::pair(coding.record, coding.theme); };
    return side && (vetting.forbids(*side) ||
                    !std::ranges::binary_search(codings, std::pair(side->sources[0].field.record, theme), {}, key));
  };
  std::vector<std::uint32_t> themes = indices(all.size());
  std::erase_if(themes, [&](std::uint32_t index) {
    return !renewed.contains(all[index]->id) && !is_outdated(all[index]->positive, index) &&
           !is_outdated(all[index]->negative, index);
  });
  Fitted own = bench.fitted;
  own.hidden.clear();
  for (const Mention& mention : analysis.mentions) {
    if (!bench.fitted.hidden.empty() && vetting.forbids(mention.source)) own.hidden.push_back(mention.source);
  }
  quote_sides(bench.material(), own, themes, analysis);
}

}  // namespace

std::vector<Digest> quote_groups(const Workbench& bench, std::vector<std::vector<Member>> groups, std::size_t words) {
  const std::set<std::uint32_t> hidden = bench.hidden_texts();
  std::vector<std::size_t> places;
  std::vector<std::vector<Member>> filled;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    std::erase_if(groups[index], [&](const Member& member) { return hidden.contains(member.text); });
    if (groups[index].empty()) continue;
    places.push_back(index);
    filled.push_back(std::move(groups[index]));
  }
  const bool is_tedes = bench.settings.summarizer == SummarizerKind::tedes;
  const auto summarizer = make_summarizer(
      {.summary = {.summarizer = is_tedes ? SummarizerKind::tedes : SummarizerKind::coverage}}, bench.monitor);
  std::vector<Digest> made = summarizer->summarize(bench.material(), filled, words);
  const Vetting vetting(bench);
  std::vector<Digest> digests(groups.size());
  for (std::size_t index = 0; index < made.size(); ++index) {
    // Another text may hold the same sentence.
    std::erase_if(made[index].summary, [&](const Sentence& sentence) { return vetting.forbids(sentence); });
    digests[places[index]] = {.summary = std::move(made[index].summary),
                              .size = made[index].size,
                              .rankings = std::move(made[index].rankings)};
  }
  return digests;
}

void refresh(Workbench& bench, const Touched& touched) {
  Analysis& analysis = bench.analysis;
  std::erase_if(analysis.mentions, [&](const Mention& mention) {
    return analysis.placements[mention.source.field.record].status > Status::unplaced;
  });
  std::erase_if(analysis.map,
                [&](const Point& point) { return analysis.placements[point.record].status > Status::unplaced; });
  std::set<std::string> renewed;
  for (const Theme& theme : analysis.themes) {
    if (touched.changed.contains(theme.id) && !theme.parent.empty()) renewed.insert(theme.parent);
  }
  drop_empty(bench, touched);
  if (!touched.redrawn.empty()) {
    std::map<std::string, std::string> names;
    for (const Theme* theme : all_levels(analysis)) names.emplace(theme->id, theme->name);
    const std::vector<std::vector<Member>> members = bench.members(Level::theme);
    name_again(bench, touched, members);
    divide_again(bench, touched, members);
    name_neutrally(bench.texts(), analysis);
    mark_general_names(bench.texts().languages(), analysis);
    // A name that the user has seen stays.
    for (std::vector<Theme>* level : {&analysis.themes, &analysis.areas, &analysis.subthemes}) {
      for (Theme& theme : *level) theme.name = names[theme.id].empty() ? theme.name : names[theme.id];
    }
  }
  const Vetting vetting(bench);
  renewed.merge(summarize_again(bench, touched, vetting, Level::theme));
  renewed.merge(summarize_again(bench, touched, vetting, Level::subtheme));
  summarize_above(bench, renewed, vetting);
  quote_sides_again(bench, renewed, vetting);
  std::erase_if(analysis.alerts, [&](const Alert& alert) { return vetting.forbids(alert.source); });
  if (analysis.news)
    std::erase_if(analysis.news->summary, [&](const Sentence& sentence) { return vetting.forbids(sentence); });
  count_sizes(analysis);
  std::ranges::stable_sort(analysis.areas, std::greater(), &Theme::size);
}

}  // namespace conspect
