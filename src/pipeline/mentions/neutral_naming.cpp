#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/tally.h"
#include "pipeline/mentions/coding.h"
#include "themes/neutral_names.h"

namespace conspect {

namespace {

constexpr std::string_view kStrandJoin = " & ";

/// The first neutral name that is not taken. It is taken from then on.
std::string choose_name(std::string_view name, std::span<const std::string> keywords, const Languages& languages,
                        std::set<std::string>& taken) {
  std::vector<std::string> names = neutral_names(name, keywords, languages, taken);
  if (names.empty()) names.emplace_back("Mixed views");
  for (const std::string& neutral : names) {
    if (taken.insert(fold(neutral)).second) return neutral;
  }
  for (int twin = 2;; ++twin) {
    if (std::string numbered = fmt::format("{} ({})", names[0], twin); taken.insert(fold(numbered)).second)
      return numbered;
  }
}

/// An area's name joins those of its strands, each of which may be a theme's.
std::string rename_strands(const Theme& area, bool is_divided, const std::map<std::string, std::string>& renamed,
                           const Languages& languages) {
  std::string joined;
  std::set<std::string> taken;
  for (std::size_t begin = 0, end = 0; begin < area.name.size(); begin = end + kStrandJoin.size()) {
    end = std::min(area.name.find(kStrandJoin, begin), area.name.size());
    std::string strand = area.name.substr(begin, end - begin);
    if (const auto found = renamed.find(strand); found != renamed.end()) strand = found->second;
    if (is_divided && takes_a_side(strand, languages)) strand = choose_name(strand, area.keywords, languages, taken);
    taken.insert(fold(strand));
    joined += (joined.empty() ? "" : std::string(kStrandJoin)) + strand;
  }
  return joined;
}

}  // namespace

void name_neutrally(const Texts& texts, Analysis& analysis) {
  const Languages& languages = texts.languages();
  const Tally counts = tally(analysis);
  const auto is_divided = [&](const Theme& theme) { return counts.reaches[index_of(theme, analysis)].is_divided(); };
  std::set<std::string> taken;
  std::map<std::string, std::string> renamed;
  for (std::vector<Theme>* level : {&analysis.themes, &analysis.subthemes}) {
    for (const Theme& theme : *level) taken.insert(fold(theme.name));
    for (Theme& theme : *level) {
      if (theme.is_given || !is_divided(theme) || !takes_a_side(theme.name, languages)) continue;
      const std::string former = std::exchange(theme.name, choose_name(theme.name, theme.keywords, languages, taken));
      if (theme.level == Level::theme) renamed.emplace(former, theme.name);
    }
  }
  taken.clear();
  for (const Theme& area : analysis.areas) taken.insert(fold(area.name));
  for (Theme& area : analysis.areas) {
    const std::string name = area.is_given ? area.name : rename_strands(area, is_divided(area), renamed, languages);
    if (name != area.name)
      area.name = taken.insert(fold(name)).second ? name : choose_name(name, area.keywords, languages, taken);
  }
}

}  // namespace conspect
