#include "analysis/themes.h"

#include <algorithm>

#include "analysis/labels.h"

namespace conspect {

namespace {

/// Returns, by former index, the new one.
std::vector<std::optional<std::uint32_t>> reorder(const std::vector<std::uint32_t>& kept, std::vector<Theme>& themes) {
  std::vector<std::optional<std::uint32_t>> moved(themes.size());
  std::vector<Theme> ordered;
  ordered.reserve(kept.size());
  for (const std::uint32_t index : kept) {
    moved[index] = ordered.size();
    ordered.push_back(std::move(themes[index]));
  }
  themes = std::move(ordered);
  return moved;
}

}  // namespace

std::vector<const Theme*> all_levels(const Analysis& analysis) {
  std::vector<const Theme*> all;
  for (const std::vector<Theme>* level : {&analysis.themes, &analysis.areas, &analysis.subthemes}) {
    for (const Theme& theme : *level) all.push_back(&theme);
  }
  return all;
}

std::vector<const Theme*> children_of(const Theme& parent, const Analysis& analysis) {
  std::vector<const Theme*> children;
  for (const Theme& theme : parent.level == Level::area ? analysis.themes : analysis.subthemes) {
    if (theme.parent == parent.id) children.push_back(&theme);
  }
  return children;
}

void count_sizes(Analysis& analysis) {
  for (std::vector<Theme>* level : {&analysis.themes, &analysis.areas, &analysis.subthemes}) {
    for (Theme& theme : *level) theme.size = 0;
  }
  for (const Placement& placement : analysis.placements) {
    if (placement.status == Status::placed) ++analysis.themes[placement.theme].size;
    if (placement.subtheme) ++analysis.subthemes[*placement.subtheme].size;
  }
  for (Theme& area : analysis.areas) {
    for (const Theme* theme : children_of(area, analysis)) area.size += theme->size;
  }
}

std::optional<std::uint32_t> find_id(const std::vector<Theme>& themes, std::string_view id) {
  const auto found = std::ranges::find(themes, id, &Theme::id);
  return found == themes.end() ? std::nullopt : std::optional<std::uint32_t>(found - themes.begin());
}

std::vector<std::optional<std::uint32_t>> areas_of_themes(const Analysis& analysis) {
  std::vector<std::optional<std::uint32_t>> places(analysis.themes.size());
  for (std::size_t theme = 0; theme < places.size(); ++theme) {
    if (const auto area = find_id(analysis.areas, analysis.themes[theme].parent))
      places[theme] = analysis.themes.size() + *area;
  }
  return places;
}

std::vector<Theme> names_alone(const std::vector<Theme>& themes) {
  std::vector<Theme> bare;
  bare.reserve(themes.size());
  for (const Theme& theme : themes)
    bare.push_back({.id = theme.id, .level = theme.level, .parent = theme.parent, .name = theme.name});
  return bare;
}

std::vector<Source> all_sources(const Analysis& analysis) {
  std::vector<Source> sources;
  const auto add = [&](const Summary& summary) {
    for (const Sentence& sentence : summary)
      sources.insert(sources.end(), sentence.sources.begin(), sentence.sources.end());
  };
  const auto add_own = [&](const auto& holder) {
    add(holder.summary);
    if (holder.writing) add(holder.writing->selection);
  };
  add_own(analysis);
  if (analysis.news) add(analysis.news->summary);
  for (const Theme* theme : all_levels(analysis)) {
    add_own(*theme);
    add({theme->positive.value_or(Sentence()), theme->negative.value_or(Sentence())});
  }
  for (const Alert& alert : analysis.alerts) sources.push_back(alert.source);
  return sources;
}

void keep_themes(const std::vector<std::uint32_t>& kept, Analysis& analysis) {
  const auto moved = reorder(kept, analysis.themes);
  for (Placement& placement : analysis.placements) {
    if (placement.status == Status::placed) placement.theme = moved[placement.theme].value_or(0);
  }
  for (Mention& mention : analysis.mentions) {
    if (mention.theme) mention.theme = moved[*mention.theme];
  }
}

void keep_subthemes(const std::vector<std::uint32_t>& kept, Analysis& analysis) {
  const auto moved = reorder(kept, analysis.subthemes);
  for (Placement& placement : analysis.placements) {
    if (placement.subtheme) placement.subtheme = moved[*placement.subtheme];
  }
  for (Mention& mention : analysis.mentions) {
    if (mention.subtheme) mention.subtheme = moved[*mention.subtheme];
  }
}

std::string theme_id(const Analysis& analysis, Level level, std::size_t number) {
  return (analysis.question.id.empty() ? "" : analysis.question.id + '-') + name_of(level)[0] + std::to_string(number);
}

}  // namespace conspect
