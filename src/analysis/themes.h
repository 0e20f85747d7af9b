#pragma once

#include <optional>
#include <string_view>

#include "conspect/analysis.h"

namespace conspect {

/// The themes of an area, or the subthemes of a theme; the largest first.
std::vector<const Theme*> children_of(const Theme& parent, const Analysis& analysis);

/// Sets the size of every theme, area and subtheme from the placements.
void count_sizes(Analysis& analysis);

/// Of the one with this id, among the themes of one level.
std::optional<std::uint32_t> find_id(const std::vector<Theme>& themes, std::string_view id);

/// By theme: where its area stands in `all_levels`, if it has one.
std::vector<std::optional<std::uint32_t>> areas_of_themes(const Analysis& analysis);

/// With nothing but their ids, names and parents.
std::vector<Theme> names_alone(const std::vector<Theme>& themes);

/// Whatever a summary, a side or an alert cites.
std::vector<Source> all_sources(const Analysis& analysis);

/// Keeps the themes at these indices, in this order, and renumbers what refers to them. No record may be in another.
void keep_themes(const std::vector<std::uint32_t>& kept, Analysis& analysis);
/// The same for subthemes. A record in another is left in none.
void keep_subthemes(const std::vector<std::uint32_t>& kept, Analysis& analysis);

/// "t7" for the seventh of the level `theme`; among several questions, such as "q2-t7".
std::string theme_id(const Analysis& analysis, Level level, std::size_t number);

}  // namespace conspect
