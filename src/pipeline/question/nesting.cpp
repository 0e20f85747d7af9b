#include "pipeline/question/nesting.h"

#include <algorithm>

#include "analysis/themes.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "pipeline/question/summarizers.h"
#include "summary/coverage.h"
#include "themes/areas.h"
#include "themes/consensus.h"
#include "themes/names.h"
#include "themes/subthemes.h"

namespace conspect {

namespace {

constexpr std::size_t kSubthemeSentences = 400;
constexpr std::size_t kKeywordsOfArea = 8;
constexpr float kLeastAreaCover = 0.25F;

bool says_nothing(const ThemeTexts& themes, std::size_t theme) {
  return themes.members[theme].front().text >= themes.material.texts.ordinary();
}

std::vector<Member> joined_members(const ThemeTexts& themes, std::span<const std::uint32_t> chosen) {
  std::vector<Member> all;
  for (const std::uint32_t theme : chosen) std::ranges::copy(themes.members[theme], std::back_inserter(all));
  std::ranges::sort(all, {}, &Member::text);
  return all;
}

/// A strand of one theme keeps that theme's name, unless the area's would then have three parts. So does a strand's
/// largest theme, if it is three quarters of a strand that no phrase covers.
std::vector<Label> name_areas(const ThemeTexts& themes, std::span<const Area> areas, const Analysis& analysis) {
  std::vector<std::vector<Member>> strands;
  for (const Area& area : areas) {
    for (const std::vector<std::uint32_t>& strand : area) strands.push_back(joined_members(themes, strand));
  }
  NameOptions options{.is_brief = true, .is_broad = true};
  for (const Theme& theme : analysis.themes) options.reserved.push_back(theme.name);
  const Material& material = themes.material;
  const std::vector<Label> found = name_groups(material.texts, strands, material.encoders, *material.vectors, options,
                                               without_progress(material.monitor));
  std::vector<Label> labels(areas.size());
  auto next = found.begin();
  for (std::size_t index = 0; index < areas.size(); ++index) {
    Label& label = labels[index];
    for (const std::vector<std::uint32_t>& strand : areas[index]) {
      const Label& own = *next++;
      const auto size_of = [&](std::uint32_t theme) { return analysis.themes[theme].size; };
      const std::uint32_t largest = std::ranges::max(strand, {}, size_of);
      std::size_t records = 0;
      for (const std::uint32_t theme : strand) records += size_of(theme);
      const bool borrows = strand.size() == 1 || (own.cover < kLeastAreaCover && 4 * size_of(largest) >= 3 * records);
      const std::string& whole = borrows ? analysis.themes[largest].name : own.name;
      const bool is_short = areas[index].size() == 1 || !is_pair(whole);
      label.name += (label.name.empty() ? "" : " & ") + (is_short ? whole : own.short_name);
      const std::size_t keywords = std::min(own.keywords.size(), kKeywordsOfArea / areas[index].size());
      std::ranges::copy(std::span(own.keywords).first(keywords), std::back_inserter(label.keywords));
    }
  }
  return labels;
}

/// The largest first.
std::vector<std::vector<Subtheme>> divide_big_themes(const ThemeTexts& themes, const Controls& controls,
                                                     std::uint64_t seed, std::vector<std::vector<Label>>& labels,
                                                     const Analysis& analysis) {
  const Material& material = themes.material;
  std::vector<std::vector<Subtheme>> parts(themes.members.size());
  Task task(material.monitor, "Finding subthemes", static_cast<double>(parts.size()));
  parallel_for(parts.size(), [&](std::size_t theme) {
    // Under --themes 1, the texts that say "nothing" come last in the one theme.
    const std::vector<Member>& all = themes.members[theme];
    const auto end = std::ranges::lower_bound(all, material.texts.ordinary(), {}, &Member::text);
    // Records that D2CS placed by their edges alone would be in no subtheme.
    if (is_big_theme(end - all.begin(), material.texts.ordinary()) && records_in(all) == analysis.themes[theme].size)
      parts[theme] = find_subthemes({all.begin(), end}, themes.vectors, controls, seed, material.monitor);
    std::vector<std::vector<Member>> groups;
    std::ranges::stable_sort(parts[theme], std::greater(),
                             [](const Subtheme& part) { return records_in(part.members); });
    if (!parts[theme].empty()) parts[theme].back().members.insert(parts[theme].back().members.end(), end, all.end());
    for (const Subtheme& part : parts[theme]) groups.push_back(part.members);
    if (!groups.empty()) {
      const std::string& parent = analysis.themes[theme].name;
      labels[theme] =
          name_groups(material.texts, groups, material.encoders, *material.vectors,
                      {.reserved = {parent}, .is_brief = true, .parent = parent}, without_progress(material.monitor));
    }
    task.advance();
  });
  return parts;
}

}  // namespace

void add_areas(const ThemeTexts& themes, const SummaryOptions& options, Analysis& analysis) {
  if (analysis.themes.size() <= kMostEntries) return;
  std::vector<std::uint32_t> ordinary = indices(analysis.themes.size());
  const auto nothing = std::ranges::find_if(ordinary, [&](std::size_t theme) { return says_nothing(themes, theme); });
  std::optional<std::uint32_t> apart;
  if (nothing != ordinary.end()) apart = *nothing;
  std::erase(ordinary, apart);
  std::vector<Area> areas = find_areas(themes.members, ordinary, themes.vectors);
  std::vector<Label> labels = name_areas(themes, areas, analysis);
  if (apart) {
    areas.push_back({{*apart}});
    labels.push_back({analysis.themes[*apart].name});
  }
  std::vector<std::vector<std::uint32_t>> children(areas.size());
  std::vector<std::size_t> sizes(areas.size());
  for (std::size_t area = 0; area < areas.size(); ++area) {
    for (const auto& strand : areas[area]) std::ranges::copy(strand, std::back_inserter(children[area]));
    std::ranges::sort(children[area]);
    for (const std::uint32_t theme : children[area]) sizes[area] += analysis.themes[theme].size;
  }
  for (const std::uint32_t area : best_first(sizes)) {
    Theme& made = analysis.areas.emplace_back(Theme{.id = theme_id(analysis, Level::area, analysis.areas.size() + 1),
                                                    .level = Level::area,
                                                    .name = std::move(labels[area].name),
                                                    .keywords = std::move(labels[area].keywords),
                                                    .size = sizes[area]});
    std::vector<Digest> digests;
    for (const std::uint32_t theme : children[area]) {
      analysis.themes[theme].parent = made.id;
      digests.push_back(themes.digests[theme]);
      if (const auto figure = analysis.themes[theme].stability) {
        made.stability = made.stability.value_or(0) +
                         *figure * static_cast<float>(analysis.themes[theme].size) / static_cast<float>(made.size);
      }
    }
    made.is_weak =
        std::ranges::all_of(children[area], [&](std::size_t theme) { return analysis.themes[theme].is_weak; });
    made.summary = summarize_whole(digests, themes.material.encoders, words_or(options.words, kThemeSummaryWords));
  }
}

Matrix add_subthemes(const ThemeTexts& themes, const Controls& controls, const Options& options, Analysis& analysis) {
  const Texts& texts = themes.material.texts;
  std::vector<std::vector<Label>> labels(themes.members.size());
  std::vector<std::vector<Subtheme>> parts = divide_big_themes(themes, controls, options.seed, labels, analysis);
  Matrix rules(0, themes.vectors.columns() + 1);
  std::vector<std::vector<Member>> groups;
  std::vector<std::optional<std::uint32_t>> subtheme_of(texts.size());
  for (std::size_t theme = 0; theme < parts.size(); ++theme) {
    for (std::size_t index = 0; index < parts[theme].size(); ++index) {
      Subtheme& part = parts[theme][index];
      for (const Member& member : part.members) subtheme_of[member.text] = groups.size();
      analysis.subthemes.push_back({.id = theme_id(analysis, Level::subtheme, groups.size() + 1),
                                    .level = Level::subtheme,
                                    .parent = analysis.themes[theme].id,
                                    .name = std::move(labels[theme][index].name),
                                    .keywords = std::move(labels[theme][index].keywords),
                                    .size = records_in(part.members),
                                    .stability = part.stability,
                                    .is_weak = part.stability < kLeastStability});
      part.direction.push_back(part.bias);
      rules.add_row(part.direction);
      groups.push_back(std::move(part.members));
    }
  }
  const std::size_t words = std::min(words_or(options.summary.words, kSubthemeWords), kSubthemeWords);
  std::vector<Digest> digests =
      summarize_groups(themes.material, CoverageSummarizer(kSubthemeSentences), groups, words, "Summarizing subthemes");
  for (std::size_t index = 0; index < digests.size(); ++index)
    analysis.subthemes[index].summary = std::move(digests[index].summary);
  for (std::size_t record = 0; record < analysis.placements.size(); ++record) {
    if (const auto text = texts.text_of(record)) analysis.placements[record].subtheme = subtheme_of[*text];
  }
  return rules;
}

}  // namespace conspect
